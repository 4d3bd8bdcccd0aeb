"""Per-example results of registered versions. Each answers with its own code."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError, EmbodiflowError, TransientError
from embodiflow.evidence import Comparison, Evidence, Rival, compared, slices
from embodiflow.files import read_json
from embodiflow.hosting.client import Hosted
from embodiflow.kind import Answering, Result, is_built_in
from embodiflow.learning.job import stable_hash
from embodiflow.ops.release import files
from embodiflow.ops.release.about import About, about, terms
from embodiflow.ops.release.answers import remembering
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace

TRAINED = "trained.json"  # The hashes of the ids of a version's training examples.
CHECKS_PER_SLICE = 10


class Training(frozenset[int]):
    def holds(self, result: Result) -> bool:
        return stable_hash(result.id) in self


@dataclass(frozen=True)
class Subject:
    """A loaded version.

    The installed code scores the answers of a built-in kind, so that any two releases are scored
    alike. A workspace's own kind scores itself.
    """

    about: About
    model: Hosted
    workspace: Workspace

    def results(self, data: Path, through: Answering | None = None) -> list[Result]:
        if is_built_in(self.about.kind):
            kind = resolve_name(self.about.kind)
            found = list(kind.measure(through or self.model, data))
            for name, scorer in kind.scorers:
                scores = resolve_name(scorer)(found, data, self.workspace)
                found = [
                    result
                    if score is None
                    else replace(result, further={**result.further, name: score})
                    for result, score in zip(found, scores, strict=True)
                ]
        else:
            found = [Result(**result) for result in self.model.call("measure", data)]
            if max((result.score for result in found), default=0) == 1:
                raise BrokenModelError("its best score is 1: `measure` has to score from 0 to 100")
        return [_checked(result) for result in found]

    def as_validation(self, file: Path, scratch: Path) -> Path:
        if is_built_in(self.about.kind):
            return Path(resolve_name(self.about.kind).as_validation(file, scratch))
        return Path(self.model.call("as_validation", file, scratch))


@contextmanager
def subject(registry: Registry, version: ModelVersion) -> Iterator[Subject]:
    with closing(Hosted(files.package(registry.workspace, version))) as model:
        yield Subject(about(registry, version), model, registry.workspace)


def _checked(result: Result) -> Result:
    if not 0 <= result.score <= 100 + 1e-6 or not result.weight >= 0:
        raise BrokenModelError(f"it scores {result.score} on {result.id!r:.80}, not 0 to 100")
    texts: dict[str, Any] = {k: str(getattr(result, k)) for k in ("id", "answer", "expected")}
    slices = {str(column): str(value) for column, value in result.slices.items()}
    return replace(result, score=float(result.score), slices=slices, **texts)


@dataclass(frozen=True)
class _Trial:
    about: About
    validation: list[Result]
    checks: list[Result]
    conditions: str


def gather(
    registry: Registry, version: ModelVersion, rivals: Sequence[tuple[int, str]] = ()
) -> Evidence:
    """Measure a version, and each rival with its role, on that version's validation data."""
    with gate_data(registry, version) as data:
        try:
            new = _try(registry, version, *data)
        except TransientError:
            raise  # The machine's fault, and no verdict on the model.
        except EmbodiflowError as error:
            return Evidence("score", broken=str(error))
        known = training_of(registry, version, new.about) or Training()
        others = [_compare(registry, version.name, *rival, new, known, data) for rival in rivals]
    return Evidence(
        new.about.card.metric,
        [result for result in new.validation if not known.holds(result)],
        [result for result in new.validation if known.holds(result)] + new.checks,
        others,
    )


def _compare(
    registry: Registry,
    name: str,
    number: int,
    role: str,
    new: _Trial,
    known: Training,
    data: Sequence[Path],
) -> Rival:
    if not (version := registry.find(name, number)):
        return Rival(number, role, unlike="that version was deleted, or is not embodiflow's")
    try:
        if reason := unlike(new.about, about(registry, version)):
            return Rival(number, role, unlike=reason)
        old = _try(registry, version, *data)
        theirs = training_of(registry, version, old.about)
    except TransientError:
        raise
    except EmbodiflowError as error:
        return Rival(number, role, unlike=f"that version cannot be measured ({error})")
    both, checks = compared(new.validation, old.validation), compared(new.checks, old.checks)
    if new.conditions != old.conditions:
        return Rival(
            number, role, unlike=f"one has {old.conditions}, and the other {new.conditions}"
        )
    if both is None or checks is None:
        return Rival(number, role, unlike="they read different examples from one file")
    if theirs is None:
        return Rival(number, role, unlike="the data that trained that version is gone")
    seen = Training(known | theirs)
    held_out = [pair for pair in both.pairs if not seen.holds(pair[0])]
    trained = [pair for pair in both.pairs if seen.holds(pair[0])]
    return Rival(number, role, Comparison(held_out), Comparison([*trained, *checks.pairs]))


def _try(registry: Registry, version: ModelVersion, validation: Path, *checks: Path) -> _Trial:
    with subject(registry, version) as tried, remembering(registry, version, tried.model) as model:
        tried.model.loaded()
        checked = _few_of_each([each for file in checks for each in tried.results(file, model)])
        conditions = tried.model.call("conditions", validation)
        return _Trial(tried.about, tried.results(validation, model), checked, conditions)


def _few_of_each(checks: list[Result]) -> list[Result]:
    """Enough of each slice to see it forgotten: the same ones, whichever version gave them."""
    ordered = sorted(checks, key=lambda result: stable_hash(result.id))
    kept = {place for places in slices(ordered).values() for place in places[:CHECKS_PER_SLICE]}
    return [result for place, result in enumerate(ordered) if place in kept or result.required]


def unlike(new: About, old: About) -> str:
    """Why two versions' scores cannot be compared, as far as that shows without measuring."""
    if old.task != new.task:
        return f"the task changes from {old.task} to {new.task}"
    if old.card.metric != new.card.metric:
        return f"the metric changes from {old.card.metric} to {new.card.metric}"
    return "the code that measures them differs" if new.scoring != old.scoring else ""


def training_of(registry: Registry, version: ModelVersion, facts: About) -> Training | None:
    """Nothing, if it trained on data that can no longer be had."""
    if not facts.train:
        return Training()
    if "record" in version.tags:
        return Training(read_json(registry.artifact(version, TRAINED)))
    with suppress(EmbodiflowError), _restored(registry, facts.train) as [train]:
        return Training(map(stable_hash, resolve_name(facts.kind).trained_on(train)))
    return None


@contextmanager
def _restored(registry: Registry, hashes: dict[str, str]) -> Iterator[list[Path]]:
    from embodiflow.ops.pipeline.store import Store

    with tempfile.TemporaryDirectory(dir=registry.workspace.home) as folder:
        Store(registry.workspace).restore(hashes, Path(folder))
        yield [Path(folder, path) for path in hashes]


def gate_data(registry: Registry, version: ModelVersion) -> AbstractContextManager[list[Path]]:
    """A version's validation file, and then any files of further checks."""
    return _restored(registry, terms(version)["validation"])
