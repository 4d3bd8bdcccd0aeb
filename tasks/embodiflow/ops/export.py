"""Writing a registered version as a folder that runs without embodiflow, torch or a network."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from embodiflow import evidence
from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.evidence import Comparison
from embodiflow.files import write_json
from embodiflow.hosting.client import EXPORT_RECORD, Hosted, read_record
from embodiflow.kind import Result
from embodiflow.ops import export_folder
from embodiflow.ops.release import measuring
from embodiflow.ops.release.measuring import Subject
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace

TOLERANCE = 0.5  # The points that an export may lose, of 100.
CONFIDENCE = 0.99


@dataclass(frozen=True)
class Exported:
    """An export, with its score and its version's on the gate's validation data."""

    name: str
    version: int
    folder: str
    precision: str
    metric: str
    score: float
    version_score: float
    examples: int
    changed: int  # The examples on which its answer or its score is not the version's.
    rejected: dict[str, str]  # Faster precisions, each with why.


def export(
    model: str, folder: Path | str, precision: str = "", workspace: Workspace | None = None
) -> Exported:
    """Export `NAME`, `NAME@ALIAS` or `NAME/VERSION` into a new folder, or over an earlier export.

    It takes the fastest precision that scores well enough, unless `precision` names one.
    """
    export_folder.check_free(folder := Path(folder).expanduser().resolve())
    registry = Registry(workspace or Workspace.find())
    found = registry.resolve(model)
    label = f"{found.name}/{found.version}"
    with measuring.subject(registry, found) as subject:
        precisions = export_folder.precisions(subject.model, label, precision)
        with measuring.gate_data(registry, found) as data, export_folder.replacing(folder) as draft:
            chosen, both, rejected = _first_good(subject, data, draft, precisions, label)
            facts: dict[str, Any] = {
                "name": found.name,
                "version": int(found.version),
                "precision": chosen,
                "metric": subject.about.card.metric,
                "score": round(evidence.mean(both.new), 2),
                "version_score": round(evidence.mean(both.old), 2),
                "examples": len(both.pairs),
                "changed": len(both.differing()),
                "rejected": rejected,
            }
            origin = {"run_id": found.run_id, "version_digest": found.tags["digest"]}
            write_json(draft / EXPORT_RECORD, facts | origin | read_record(draft))
    return Exported(folder=str(folder), **facts)


def _first_good(
    subject: Subject, data: Sequence[Path], draft: Path, precisions: Sequence[str], label: str
) -> tuple[str, Comparison, dict[str, str]]:
    """The precision that is left in `draft`, how it did, and why each earlier one was rejected."""
    exact = subject.model.contract["exports"]["precisions"][-1]
    expected, rejected = cache(subject.results), dict[str, str]()
    for precision in precisions:
        try:
            export_folder.write(subject.model, draft, precision)
            with closing(Hosted(draft)) as hosted:
                results = list(map(replace(subject, model=hosted.loaded()).results, data))
        except TransientError:
            raise
        except EmbodiflowError as error:
            reason = str(error)
        else:
            if not (validation := _paired(results[0], expected(data[0]))).pairs:
                raise EmbodiflowError(f"{label} has no validation example to measure an export on")
            checks = [
                _paired(found, expected(file))
                for found, file in zip(results[1:], data[1:], strict=True)
                if any(each.required and each.score < 100 for each in found)
            ]
            if not (reason := shortfall(validation, checks, precision == exact)):
                return precision, validation, rejected
        rejected[precision] = reason
    raise EmbodiflowError(f"{label} was not exported. In {precision}, {reason}")


def shortfall(validation: Comparison, checks: Sequence[Comparison], exact: bool) -> str:
    """Why an export is not good enough, if it is not. It is the new side of each comparison.

    Of the gate's further `checks`, only the pinned examples count. An `exact` export differs from
    its version only by the version's own rounding and by random numbers. It is therefore refused
    only for a loss that chance does not explain.
    """
    for new, old in (pair for both in (validation, *checks) for pair in both.pairs):
        if new.required and new.score < old.score:
            return f"it gets a pinned example wrong: {new.question or new.id!r}"
    for name, both in {"": validation, **validation.further()}.items():
        is_strict = not (exact or name)  # A further score is often of a few examples only.
        if both.gain < -TOLERANCE and (is_strict or both.interval(CONFIDENCE)[1] < 0):
            new_score, old_score = map(evidence.mean, (both.new, both.old))
            return f"its {name or 'score'} is {new_score:.1f} against the version's {old_score:.1f}"
    return ""


def _paired(new: list[Result], old: list[Result]) -> Comparison:
    if (both := evidence.compared(new, old)) is None:
        raise EmbodiflowError("the export and its version read different examples from one file")
    return both
