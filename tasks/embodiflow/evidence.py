"""Per-example results, and what they show. `evaluate`, the gate and the report all use this."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from embodiflow.kind import Result
from embodiflow.learning.measures import Measure, paired_interval, with_interval

Results = Sequence[Result]
Pair = tuple[Result, Result]  # The new version's result, and the old one's on the same example.


class Score(NamedTuple):
    """From 0 to 100, with a 95% interval."""

    value: float
    low: float
    high: float
    examples: int


def measure_of(results: Iterable[Result]) -> Measure:
    scores = [(result.score * result.weight, result.weight) for result in results]
    return Measure([earned for earned, _ in scores], [weight for _, weight in scores])


def mean(results: Results) -> float:
    return _scored(results).value


def score(results: Results) -> Score:
    return Score(*with_interval(_scored(results)), len(results))


def _scored(results: Results) -> Measure:
    """Results that weigh nothing, such as a rightly empty goal, still have their own score."""
    if any(result.weight for result in results):
        return measure_of(results)
    return Measure.mean([result.score for result in results])


def slices(results: Results) -> dict[tuple[str, str], list[int]]:
    """For each column and value, the places of the results that have it."""
    places = defaultdict(list)
    for place, result in enumerate(results):
        for key in result.slices.items():
            places[key].append(place)
    return dict(places)


def further(results: Results) -> dict[str, list[Result]]:
    """For each further score, the results that have it, with that as their score."""
    found = defaultdict(list)
    for result in results:
        for name, value in result.further.items():
            found[name].append(replace(result, score=value, weight=1))
    return dict(found)


def mistakes(results: Results) -> list[Result]:
    """The worst first."""
    return sorted((each for each in results if each.score < 100), key=lambda each: each.score)


@dataclass(frozen=True)
class Comparison:
    """Two versions on the same examples."""

    pairs: Sequence[Pair]

    @property
    def new(self) -> list[Result]:
        return [new for new, _ in self.pairs]

    @property
    def old(self) -> list[Result]:
        return [old for _, old in self.pairs]

    @property
    def gain(self) -> float:
        return mean(self.new) - mean(self.old)

    def interval(self, confidence: float) -> tuple[float, float]:
        return paired_interval(measure_of(self.new), measure_of(self.old), confidence)

    def fixed(self) -> list[Pair]:
        """The largest gains first."""
        return self._changed(lambda new, old: new.score - old.score)

    def broken(self) -> list[Pair]:
        return self._changed(lambda new, old: old.score - new.score)

    def differing(self) -> list[Pair]:
        """Those whose answer or score differs, the largest loss first."""
        pairs = ((n, o) for n, o in self.pairs if (n.answer, n.score) != (o.answer, o.score))
        return sorted(pairs, key=lambda pair: pair[0].score - pair[1].score)

    def slices(self) -> dict[tuple[str, str], "Comparison"]:
        """Each slice on its own, the one that lost most first."""
        parts = {
            key: Comparison([self.pairs[place] for place in places])
            for key, places in slices(self.new).items()
        }
        return dict(sorted(parts.items(), key=lambda part: part[1].gain))

    def further(self) -> dict[str, "Comparison"]:
        """By each further score, on the examples where both versions have it."""
        both = [(new, old) for new, old in self.pairs if new.further.keys() == old.further.keys()]
        new, old = (further([pair[side] for pair in both]) for side in (0, 1))
        return {name: Comparison(list(zip(new[name], old[name], strict=True))) for name in new}

    def _changed(self, change: Callable[[Result, Result], float]) -> list[Pair]:
        return sorted((p for p in self.pairs if change(*p) > 0), key=lambda p: -change(*p))


def compared(new: Results, old: Results) -> Comparison | None:
    """Nothing, unless both are of the same examples."""
    new, old = (sorted(results, key=lambda result: result.id) for results in (new, old))
    alike = [result.id for result in new] == [result.id for result in old]
    return Comparison(list(zip(new, old, strict=True))) if alike else None


@dataclass(frozen=True)
class Rival:
    """A version that the challenger was compared with."""

    version: int
    role: str  # "the champion" or "the best past champion".
    held_out: Comparison = Comparison([])
    trained: Comparison = Comparison([])
    unlike: str = ""  # Why the two could not be measured alike.

    @property
    def everything(self) -> Comparison:
        return Comparison([*self.held_out.pairs, *self.trained.pairs])


@dataclass(frozen=True)
class Evidence:
    """All that the gate measured about one challenger."""

    metric: str
    held_out: Results = ()  # On the validation examples that it did not train on.
    trained: Results = ()
    rivals: Sequence[Rival] = field(default_factory=list)  # The champion first.
    broken: str = ""  # Why it could not be measured at all.

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""

        def comparison(part: Mapping[str, Any]) -> Comparison:
            return Comparison([(Result(**new), Result(**old)) for new, old in part["pairs"]])

        sets = ("held_out", "trained")
        own: dict[str, Any] = {key: [Result(**each) for each in saved[key]] for key in sets}
        rivals = [Rival(**r | {key: comparison(r[key]) for key in sets}) for r in saved["rivals"]]
        return cls(**{**saved, **own, "rivals": rivals})
