"""Episodes of BabyAI, in which a player gets a text and the observations, and nothing else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embodiflow.files import read_json, write_json
from embodiflow.follower.agent import Move
from embodiflow.grid.babyai import Level

Player = Callable[[Mapping[str, Any]], Move]
Wording = Callable[[Level, int], str]  # What to say in an episode, which has this seed.


@dataclass
class Episodes:
    """Held-out episodes: the same reset seeds in each environment."""

    envs: list[str]
    seeds: list[int]

    def save(self, path: Path) -> None:
        write_json(path, vars(self), indent=None)

    @classmethod
    def load(cls, path: Path) -> "Episodes":
        return cls(**read_json(path))


@dataclass
class Played:
    seed: int
    said: str
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    success: bool = False
    timed_out: bool = False
    reason: str = ""  # Why the player stopped, if it did so before the level ended.
    notes: Sequence[Any] = ()


def play(
    env_id: str,
    seeds: Sequence[int],
    player: Callable[[str], Player],
    wording: Wording | str | None = None,
) -> Iterator[Played]:
    """`player` makes a new player for a text, which by default is the level's own mission."""
    level = Level(env_id)
    for seed in seeds:
        observation = level.reset(seed)
        said = wording(level, seed) if callable(wording) else wording
        episode = Played(seed, observation["mission"] if said is None else said)
        act = player(episode.said)
        while not level.over:
            move = act({key: observation[key] for key in ("image", "direction")})
            if move.reason:  # It would do nothing until the time ran out.
                episode.reason = move.reason
                break
            observation, reward = level.step(move.action)
            episode.actions.append(move.action)
            episode.rewards.append(reward)
        episode.success, episode.timed_out = level.won, level.timed_out
        yield episode
