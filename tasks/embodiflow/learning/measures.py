"""Scores kept for each example, so that two models can be compared on the same examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000


@dataclass(frozen=True)
class Measure:
    """A ratio of sums. With all of `possible` at 1 it is a mean; micro-F1 is one too."""

    earned: list[float]
    possible: list[float]

    @classmethod
    def mean(cls, scores: Sequence[float]) -> "Measure":
        return cls([float(score) for score in scores], [1.0] * len(scores))

    @property
    def value(self) -> float:
        return sum(self.earned) / (sum(self.possible) or 1)


def paired_interval(new: Measure, old: Measure, confidence: float) -> tuple[float, float]:
    """A bootstrap interval for `new.value - old.value`, resampling the examples in pairs."""
    columns = np.array([new.earned, new.possible, old.earned, old.possible])
    size = columns.shape[1]
    rng = np.random.default_rng(0)
    sums = np.array([columns[:, rng.integers(size, size=size)].sum(1) for _ in range(RESAMPLES)])
    values = sums[:, ::2] / np.where(sums[:, 1::2] == 0, 1, sums[:, 1::2])
    tail = (1 - confidence) / 2
    low, high = np.quantile(values[:, 0] - values[:, 1], [tail, 1 - tail])
    return float(low), float(high)


def with_interval(measure: Measure, confidence: float = 0.95) -> tuple[float, float, float]:
    """The value, and the ends of its bootstrap interval."""
    nothing = Measure.mean([0] * len(measure.earned))
    return measure.value, *paired_interval(measure, nothing, confidence)


def over_seeds(runs: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    """Each figure's mean and, if several runs have it, half its 95% Student interval."""
    from scipy import stats

    found = {}
    for key in dict.fromkeys(key for run in runs for key in run):
        values = [run[key] for run in runs if key in run]
        half = [stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)] if values[1:] else []
        found[key] = [round(float(each), 4) for each in (np.mean(values), *half)]
    return found
