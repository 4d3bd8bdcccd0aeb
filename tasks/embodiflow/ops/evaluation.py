"""Scoring registered versions on a user's own labelled file."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from embodiflow import evidence
from embodiflow.errors import BrokenModelError, EmbodiflowError
from embodiflow.evidence import Comparison, Results
from embodiflow.goals.kind import NAME
from embodiflow.ops.release import measuring
from embodiflow.ops.release.about import about
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace


@dataclass(frozen=True)
class Evaluation:
    """One version on one file."""

    model: str  # As NAME/VERSION.
    metric: str
    results: Results
    slices: dict[str, Results]  # By the value in the chosen column.
    trained: int | None  # How many of the examples it trained on, if that is known.
    against_first: Comparison | None  # Unless it is the first, or unlike that one.
    unlike: str = ""  # Why its score cannot be compared with the first's.

    def figures(self, results: Results) -> dict[str, Any]:
        """From 0 to 100. The interval is the 95% one of the model's own metric."""
        value, low, high, examples = evidence.score(results)
        others = {key: fmean(r.also.get(key, 0) for r in results) for key in results[0].also}
        others |= {name: evidence.mean(some) for name, some in evidence.further(results).items()}
        scores = {self.metric.removeprefix("all_"): value, **others}
        rounded = {key: round(each, 2) for key, each in scores.items()}
        return {**rounded, "interval": [round(low, 2), round(high, 2)], "examples": examples}

    def to_json(self) -> dict[str, Any]:
        found = {
            "model": self.model,
            **self.figures(self.results),
            "trained": self.trained,
            "slices": {value: self.figures(part) for value, part in self.slices.items()},
        }
        if self.unlike:
            found["unlike"] = self.unlike
        if both := self.against_first:
            found["gain"] = round(both.gain, 2)
            found["gain_interval"] = [round(end, 2) for end in both.interval(0.95)]
            found["differences"] = [
                {"example": n.question or n.id, "expected": n.expected}
                | {"first": o.answer, "answer": n.answer, "gain": round(n.score - o.score, 2)}
                for n, o in both.differing()
            ]
        return found


def evaluate(
    file: Path, models: Sequence[str] = (), by: str = "", workspace: Workspace | None = None
) -> list[Evaluation]:
    """Score each of `models`, by default the champion interpreter, and compare it with the first.

    `by` names a column of the file, for each of whose values there is a score too.
    """
    registry, found = Registry(workspace or Workspace.find()), list[Evaluation]()
    versions = [registry.resolve(reference) for reference in models or [NAME]]
    if not file.exists():
        raise EmbodiflowError(f"there is no file {file}")
    for version in versions:
        model = f"{version.name}/{version.version}"
        with measuring.subject(registry, version) as subject, tempfile.TemporaryDirectory() as tmp:
            subject.model.loaded()
            try:
                results = subject.results(subject.as_validation(file.absolute(), Path(tmp)))
            except (BrokenModelError, KeyError, ValueError) as error:
                advice = "Does the file have the form of its validation data?"
                raise EmbodiflowError(
                    f"cannot measure {model} on {file}: {error}. {advice}"
                ) from None
        if not results:
            raise EmbodiflowError(f"{file} has too few examples to measure {model}")
        both, unlike, metric = None, "", subject.about.card.metric
        if found and metric != found[0].metric:
            raise EmbodiflowError(f"{model} and {found[0].model} have different metrics")
        if found and not (unlike := measuring.unlike(subject.about, about(registry, versions[0]))):
            both = evidence.compared(results, found[0].results)
            unlike = "" if both else "they read different examples from the file"
        seen = measuring.training_of(registry, version, subject.about)
        trained = None if seen is None else sum(seen.holds(result) for result in results)
        found.append(
            Evaluation(model, metric, results, _slices(results, by), trained, both, unlike)
        )
    return found


def _slices(results: Results, by: str) -> dict[str, Results]:
    if not by:
        return {}
    columns = {name.casefold(): name for result in results for name in result.slices}
    if not (column := columns.get(by.strip().casefold())):
        known = ", ".join(columns.values()) or "none"
        raise EmbodiflowError(f"the results have no slice called {by!r}; they have {known}")
    parts: dict[str, list[Any]] = {}
    for result in results:
        parts.setdefault(result.slices.get(column, ""), []).append(result)
    return dict(sorted(parts.items()))
