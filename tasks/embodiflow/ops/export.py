"""Writing a registered version as a folder that runs without embodiflow, torch or a network."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from embodiflow import evidence
from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.evidence import Comparison
from embodiflow.files import write_json
from embodiflow.hosting.checksum import checksum
from embodiflow.hosting.client import EXPORT_RECORD, Hosted, Worker, read_record
from embodiflow.kind import Result
from embodiflow.ops.release import measuring
from embodiflow.ops.release.measuring import Subject
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace

TOLERANCE = 0.5  # The points that an export may lose, of 100.
START = Path("code/embodiflow/portable/start.py")  # In every version that can be exported.
REQUIREMENTS = "requirements.txt"
PARTS = {"__main__.py", "__pycache__", "code", "model", EXPORT_RECORD, REQUIREMENTS}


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
    rejected: dict[str, str] = field(default_factory=dict)  # Faster precisions, each with why.


def export(
    model: str, folder: Path | str, precision: str = "", workspace: Workspace | None = None
) -> Exported:
    """Export `NAME`, `NAME@ALIAS` or `NAME/VERSION` into a new folder, or over an earlier export.

    It takes the fastest precision that scores well enough, unless `precision` names one.
    """
    folder = Path(folder).expanduser().resolve()
    _check_free(folder)
    registry = Registry(workspace or Workspace.find())
    found = registry.resolve(model)
    label, rejected = f"{found.name}/{found.version}", dict[str, str]()
    with (
        measuring.subject(registry, found) as subject,
        measuring.gate_data(registry, found) as data,
    ):
        precisions = _precisions(subject.model, label, precision)
        exact, expected = subject.model.contract["exports"]["precisions"][-1], None
        with _replacing(folder) as draft:
            for tried in precisions:
                try:
                    record = _write(subject.model, draft, tried)
                    with closing(Hosted(draft)) as hosted:
                        results = _results(replace(subject, model=hosted.loaded()), data)
                except TransientError:
                    raise
                except EmbodiflowError as error:
                    rejected[tried] = str(error)
                    continue
                expected = expected or _results(subject, data)
                both, checks = map(_paired, results, expected)
                if not (reason := shortfall(both, checks, tried == exact)):
                    break
                rejected[tried] = reason
            else:
                raise EmbodiflowError(f"{label} was not exported. In {tried}, {rejected[tried]}")
            scores = (round(evidence.mean(side), 2) for side in (both.new, both.old))
            made = Exported(
                *(found.name, int(found.version), str(folder), tried, subject.about.card.metric),
                *(*scores, len(both.pairs), len(both.differing()), rejected),
            )
            origin = {"run_id": found.run_id, "version_digest": found.tags["digest"]}
            facts = {key: value for key, value in asdict(made).items() if key != "folder"}
            write_json(draft / EXPORT_RECORD, facts | origin | record)
    return made


def shortfall(validation: Comparison, checks: Comparison, exact: bool) -> str:
    """Why an export is not good enough, if it is not. It is the new side of each comparison.

    An `exact` one differs from its version by chance alone: by the version's rounding, and by any
    random numbers. It is therefore refused only for a loss that chance does not explain.
    """
    for new, old in (*validation.pairs, *checks.pairs):
        if new.required and new.score < old.score:
            return f"it gets a pinned example wrong: {new.question or new.id!r}"
    if validation.gain >= -TOLERANCE or (exact and validation.interval(0.99)[1] >= 0):
        return ""
    new_score, old_score = map(evidence.mean, (validation.new, validation.old))
    return f"it scores {new_score:.1f} against the version's {old_score:.1f}"


def _precisions(source: Hosted, label: str, asked: str) -> Sequence[str]:
    if not (source.folder / START).exists():
        raise EmbodiflowError(
            f"{label} was made by a release that cannot export, and a version is exported by its "
            "own code. Train a new one with `embodiflow run`, and export that."
        )
    if "exports" not in source.contract:
        raise EmbodiflowError(
            f"{label} cannot be exported, because its kind has no `exports`. Add that and "
            "`export` to the kind, as docs/export.md shows, and run it again."
        )
    offered: Sequence[str] = source.contract["exports"]["precisions"]
    if asked and asked not in offered:
        raise EmbodiflowError(f"{label} has no precision {asked!r}; it has {', '.join(offered)}")
    return [asked] if asked else offered


def _write(source: Hosted, draft: Path, precision: str) -> dict[str, Any]:
    """The version's own code writes the model, from weights that have not been rounded."""
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source.folder / "code", draft / "code", copy_function=shutil.copyfile)
    shutil.copyfile(draft / START, draft / "__main__.py")
    (model := draft / "model").mkdir()
    worker = Worker(EMBODIFLOW_PRECISION="fp32", CUDA_VISIBLE_DEVICES="")
    with closing(Hosted(source.folder, worker)) as writer:
        writer.call("export", model, precision)
    requirements = list(map(_pinned, source.contract["exports"]["requirements"]))
    (draft / REQUIREMENTS).write_text("".join(f"{each}\n" for each in requirements))
    files = sorted(file for file in model.rglob("*") if file.is_file())
    record = {
        "kind": read_record(source.folder)["kind"],
        "signature": source.contract["signature"],
        "requirements": requirements,
        "model": model.name,
        "digest": checksum(model),
        "sizes": {file.relative_to(draft).as_posix(): file.stat().st_size for file in files},
    }
    write_json(draft / EXPORT_RECORD, record)
    return record


def _pinned(requirement: str) -> str:
    """To the release with which the export is measured."""
    wanted = Requirement(requirement)
    extras = f"[{','.join(sorted(wanted.extras))}]" if wanted.extras else ""
    try:
        return f"{wanted.name}{extras}=={version(wanted.name).partition('+')[0]}"
    except PackageNotFoundError:
        raise EmbodiflowError(f"it needs {wanted.name}, which is not installed") from None


def _results(subject: Subject, data: Sequence[Path]) -> tuple[list[Result], list[Result]]:
    """On the validation data, and on the gate's further checks, which hold the pinned examples."""
    validation, *checks = map(subject.results, data)
    return validation, [result for some in checks for result in some]


def _paired(new: list[Result], old: list[Result]) -> Comparison:
    if (both := evidence.compared(new, old)) is None:
        raise EmbodiflowError("the export and its version read different examples from one file")
    return both


def _check_free(folder: Path) -> None:
    """Nothing is ever replaced but an earlier export."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise EmbodiflowError(f"{folder} is a file: name a new folder")
    held = {each.name for each in folder.iterdir()}
    if others := sorted(held - PARTS if EXPORT_RECORD in held else held):
        raise EmbodiflowError(
            f"{folder} holds {others[0]}, which is no part of an export: move it, or name a new "
            "folder"
        )
    if os.path.ismount(folder) or Path.cwd().is_relative_to(folder):
        raise EmbodiflowError(f"{folder} cannot be replaced while in use: name a folder inside it")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """A place for a draft, which takes the folder's place only if the block succeeds."""
    beside = next(parent for parent in folder.parents if parent.exists())
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=beside) as scratch:
        yield (draft := Path(scratch, "new"))
        _check_free(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        old = Path(scratch, "old")
        try:
            if folder.exists():
                folder.rename(old)
            draft.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
