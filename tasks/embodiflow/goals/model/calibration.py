"""From a pool's scores to the probability that each of its candidates is right.

A softmax runs over the candidates and one more choice, that none of them is right. Its few weights
are fitted to validation examples, and stay near their defaults where those are few.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from embodiflow.goals.metrics import compare, is_exact
from embodiflow.goals.schema import Candidate, Goal


class Features(NamedTuple):
    total: float  # The log-probability of the whole answer.
    mean: float = 0  # The same by token, which is the paper's score.
    namesakes: float = 0  # The support of remembered examples with the request's title.
    neighbours: float = 0  # Or else that of similar ones.
    habit: float = 0  # It grows with how often this goal was asked for in this scene.
    empty: float = 0  # 1 for "nothing to do".
    absent: float = 0  # 1 if it names an object that is not in the scene.
    guessed: float = 0  # 1 if it names one that only resembles what the instruction names.
    unlisted: float = 0  # 1 for the choice that the right answer is not in the pool.
    familiar: float = 0  # For that choice, how much the request is like the training examples.
    taught: float = 0  # 1 if a person gave this goal for this very request.


DEFAULTS = Features(
    total=0.7, mean=1, namesakes=6, neighbours=18, habit=0.3, guessed=-1.5, unlisted=-0.5, taught=40
)
SPREADS = Features(
    total=0.3,
    mean=1,
    namesakes=0.7,
    neighbours=4,
    habit=0.2,
    empty=0.7,
    absent=0.7,
    guessed=1,
    unlisted=1,
    familiar=2,
    taught=1,
)
LEAST_LEFT = 0.002  # No pool is taken to hold more of the probability than all but this.
QUANTILES = 200
LEAST_CONFIDENCE, LEAST_F1 = 0.25, 0.6  # Of any answer, as shares of the precision that is wanted.


class Evidence(NamedTuple):
    """A scored pool."""

    goals: list[Goal]
    features: list[Features]
    trust: float = 0  # The memory's. Real examples are less regular than practice commands.

    @property
    def mass(self) -> float:
        """The probability that the language model gives to the whole pool."""
        return float(np.exp([each.total for each in self.features]).sum())

    def outcomes(self) -> list[Goal]:
        """What each candidate comes to. One about an absent object comes to no goal."""
        return [Goal() if f.absent else g for g, f in zip(self.goals, self.features, strict=True)]

    def table(self) -> np.ndarray:
        rest = Features(np.log(max(LEAST_LEFT, 1 - self.mass)), unlisted=1, familiar=self.trust)
        return np.array([*self.features, rest])


@dataclass(frozen=True)
class Calibration:
    weights: Sequence[float] = DEFAULTS
    confidences: Sequence[float] = ()  # Of the goals that validation examples got, falling.

    @classmethod
    def fit(
        cls, pools: Sequence[Evidence], references: Sequence[Goal], score_only: bool = False
    ) -> Self:
        """The likeliest weights, under a normal prior around the defaults.

        With `score_only`, the order of the candidates is that of the paper's score.
        """
        from scipy.optimize import minimize

        tables, rights = [pool.table() for pool in pools], []
        for pool, reference in zip(pools, references, strict=True):
            right = [is_exact(outcome, reference) for outcome in pool.outcomes()]
            rights.append(np.array([*right, not any(right)]))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            away = (weights - DEFAULTS) / SPREADS
            value, slope = away @ away / 2, away / SPREADS
            for table, right in zip(tables, rights, strict=True):
                logits = table @ weights
                value += np.logaddexp.reduce(logits) - np.logaddexp.reduce(logits[right])
                slope += _softmax(logits) @ table - _softmax(logits[right]) @ table[right]
            return value, slope

        # A likelier or better supported candidate never ranks lower for it.
        off, rising, free = (0, 0), (0, None), (None, None)
        bounds = (
            [off, (0.1, None), *[off] * 6, free, off, off]
            if score_only
            else [rising] * 5 + [free] * 6
        )
        weights = minimize(loss, np.array(DEFAULTS), jac=True, bounds=bounds).x.round(4).tolist()
        bests = (cls(weights).ranked(pool)[0] for pool in pools)
        given = sorted((round(best.probability, 4) for best in bests if best.goal), reverse=True)
        return cls(weights, given[:: 1 + len(given) // QUANTILES])

    def chances(self, pool: Evidence) -> np.ndarray:
        return _softmax(pool.table() @ self.weights)[:-1]

    def ranked(self, pool: Evidence) -> list[Candidate]:
        """Each distinct outcome, the likeliest first."""
        summed: dict[Goal, float] = {}
        for outcome, chance in zip(pool.outcomes(), self.chances(pool).tolist(), strict=True):
            summed[outcome] = summed.get(outcome, 0) + chance
        return sorted(map(Candidate._make, summed.items()), key=lambda each: -each.probability)

    def threshold(self, precision: float) -> float:
        """The least confidence to answer at, for that share of the goals given to be right."""
        confidences = np.array(self.confidences)
        expected = confidences.cumsum() / np.arange(1, len(confidences) + 1)
        return float(confidences[expected >= precision].min(initial=precision))

    def is_sure(self, ranked: Sequence[Candidate], precision: float) -> bool:
        """Many sure answers would cover for a few wild ones, so each has two more tests to pass.

        One is of the F1 that the best goal can expect. Doubt between goals that differ in one
        condition of five is less grave than doubt between opposites.
        """
        best, confidence = ranked[0]
        expected = sum(chance * compare(best, goal).f1() for goal, chance in ranked)
        least = max(self.threshold(precision), LEAST_CONFIDENCE * precision)
        return confidence >= least and expected >= LEAST_F1 * precision


def _softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits))
