"""How well a policy plays held-out layouts."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from embodiflow.grid.episodes import Episode, optimal_steps
from embodiflow.learning.measures import Measure


class Record(NamedTuple):
    success: Measure  # In percent.
    steps_over_optimal: list[float]  # Of the episodes that were won.

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> "Record":
        ratios = [len(e.actions) / optimal_steps(e) if e.success else 0 for e in episodes]
        return cls(Measure.mean([100 * bool(r) for r in ratios]), list(filter(None, ratios)))

    def metrics(self) -> dict[str, float]:
        ratios = self.steps_over_optimal
        return {"success": self.success.value} | (
            {"steps_over_optimal": fmean(ratios)} if ratios else {}
        )
