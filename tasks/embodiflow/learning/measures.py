"""Scores kept for each example, so that two models can be compared on the same examples."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

RESAMPLES, BLOCK, KEPT_SIZE = 2000, 50, 200


@dataclass(frozen=True)
class Measure:
    """A ratio of sums from 0 to 100, such as micro-F1. With all `possible` at 1 it is a mean."""

    earned: list[float]
    possible: list[float]

    @classmethod
    def mean(cls, scores: Sequence[float]) -> "Measure":
        return cls([float(score) for score in scores], [1.0] * len(scores))

    @classmethod
    def share(cls, passed: Iterable[bool]) -> "Measure":
        return cls.mean([100 * each for each in passed])

    @property
    def value(self) -> float:
        return sum(self.earned) / (sum(self.possible) or 1)

    def grouped(self, groups: Iterable[Hashable]) -> "Measure":
        """The same value, with intervals that resample whole groups of like examples."""
        earned, possible = defaultdict[Hashable, float](float), defaultdict[Hashable, float](float)
        for group, got, most in zip(groups, self.earned, self.possible, strict=True):
            earned[group] += got
            possible[group] += most
        return Measure(list(earned.values()), list(possible.values()))


def paired_interval(new: Measure, old: Measure, confidence: float) -> tuple[float, float]:
    """A bootstrap interval for `new.value - old.value`, resampling the examples in pairs."""
    columns = np.array([new.earned, new.possible, old.earned, old.possible])
    size = columns.shape[1]
    blocks = _kept_resamples(size) if size <= KEPT_SIZE else _resamples(size)
    sums = np.concatenate([counts @ columns.T for counts in blocks])
    values = sums[:, ::2] / np.where(sums[:, 1::2] == 0, 1, sums[:, 1::2])
    tail = (1 - confidence) / 2
    low, high = np.quantile(values[:, 0] - values[:, 1], [tail, 1 - tail])
    return float(low), float(high)


def _resamples(size: int) -> Iterator[np.ndarray]:
    """How often each example is drawn, in a row for each resample and a few rows at a time."""
    rng = np.random.default_rng(0)
    for _ in range(RESAMPLES // BLOCK):
        draws = (rng.integers(size, size=size) for _ in range(BLOCK))
        yield np.array([np.bincount(drawn, minlength=size) for drawn in draws], float)


@lru_cache(maxsize=32)
def _kept_resamples(size: int) -> list[np.ndarray]:
    """Many small slices have the same size, and drawing costs more than the sums do."""
    return [np.concatenate(list(_resamples(size)))]


def with_interval(measure: Measure, confidence: float = 0.95) -> tuple[float, float, float]:
    """The value, and the ends of its bootstrap interval."""
    if not (size := len(measure.earned)):
        return 0, 0, 100
    value = measure.value
    low, high = paired_interval(measure, Measure.mean([0] * size), confidence)
    if math.isclose(low, high):
        # Resampling sees no spread in equal scores, yet this share of others could score anything.
        unseen = 1 - ((1 - confidence) / 2) ** (1 / size)
        low, high = value - unseen * value, value + unseen * (100 - value)
    return value, low, high


def over_seeds(runs: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    """Each figure's mean and, if several runs have it, half its 95% Student interval."""
    from scipy import stats

    found = {}
    for key in dict.fromkeys(key for run in runs for key in run):
        values = [run[key] for run in runs if key in run]
        half = [stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)] if values[1:] else []
        found[key] = [round(float(each), 4) for each in (np.mean(values), *half)]
    return found
