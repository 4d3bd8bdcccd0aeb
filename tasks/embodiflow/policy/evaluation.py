"""How well a policy plays held-out layouts."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from embodiflow.grid.config import View
from embodiflow.grid.episodes import Episode, optimal_steps, oracle_actor, play, teacher_actor
from embodiflow.learning.measures import Measure

Steps = Mapping[str, Mapping[int, int]]  # For each expert, the length of its win at each seed.


def expert_steps(env: str, seeds: Sequence[int], view: View) -> Steps:
    """`optimal` is A* with the whole grid. `teacher` has to explore, as the policy does."""
    if view == "full":
        starts = play(env, seeds, oracle_actor, max_steps=1)
        return {"optimal": {episode.seed: optimal_steps(episode) for episode in starts}}
    played = list(play(env, seeds, teacher_actor, view=view))
    return {
        "optimal": {episode.seed: optimal_steps(episode) for episode in played},
        "teacher": {episode.seed: len(episode.actions) for episode in played if episode.success},
    }


class Record(NamedTuple):
    success: Measure  # In percent.
    steps_over: dict[str, list[float]]  # Each expert's, in the episodes that both won.

    @classmethod
    def of(cls, episodes: Iterable[Episode], experts: Steps) -> "Record":
        played = [(episode.seed, episode.success, len(episode.actions)) for episode in episodes]
        ratios = {
            name: [length / steps[seed] for seed, won, length in played if won and seed in steps]
            for name, steps in experts.items()
        }
        return cls(Measure.share(won for _, won, _ in played), ratios)

    def metrics(self) -> dict[str, float]:
        ratios = {f"steps_over_{name}": fmean(r) for name, r in self.steps_over.items() if r}
        return {"success": self.success.value} | ratios
