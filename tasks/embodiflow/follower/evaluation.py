"""The ways in which the follower is tried on held-out episodes."""

from collections.abc import Iterator, Sequence
from functools import partial

from embodiflow.follower.agent import Follower
from embodiflow.follower.episodes import Played, Wording, play
from embodiflow.follower.wordings import ALL_TEST, reword
from embodiflow.grid.babyai import Level

TRIALS = ("success", "learned_success", "reworded_success", "shuffled_success")
RARE_COLORS = "rare_colors_success"
PARAPHRASED = "paraphrased_success"  # By all the test phrases, even those that training has too.


def trial(
    name: str, follower: Follower, env_id: str, seeds: Sequence[int], split: str = "test"
) -> Iterator[Played]:
    """`name` is one of `TRIALS`, `RARE_COLORS` or `PARAPHRASED`."""
    wording: Wording | None = None
    if name == "shuffled_success":
        wording = shuffled(env_id, seeds)
    elif name in ("reworded_success", RARE_COLORS):
        colors = "colors" if name == "reworded_success" else "rare_colors"
        wording = reworded(split, colors)
    elif name == PARAPHRASED:
        wording = reworded(ALL_TEST, "colors")
    return play(env_id, seeds, partial(follower.player, learned=name == "learned_success"), wording)


def reworded(split: str, colors: str) -> Wording:
    return lambda level, seed: reword(level.true_mission(), seed, split, colors)


def shuffled(env_id: str, seeds: Sequence[int]) -> Wording:
    """The control: each episode is told the mission of the one before it, in a circle."""
    missions = [str(Level(env_id).reset(seeds[-1])["mission"])]

    def previous(level: Level, seed: int) -> str:
        missions.append(level.base.mission)
        return missions.pop(0)

    return previous
