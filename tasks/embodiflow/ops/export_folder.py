"""An export's folder: what goes into it, and how it takes the place of an earlier one."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from packaging.requirements import Requirement

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.hosting.checksum import checksum
from embodiflow.hosting.client import EXPORT_RECORD, FOR_EXPORT, Hosted, Worker, read_record

START = Path("code/embodiflow/portable/start.py")  # In every version that can be exported.
REQUIREMENTS = "requirements.txt"


def precisions(source: Hosted, label: str, asked: str) -> Sequence[str]:
    """Those to try: the one that is asked for, or else all that the version's kind offers."""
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


def write(source: Hosted, draft: Path, precision: str) -> None:
    """The version's own code writes the model, and goes into the folder beside it."""
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source.folder / "code", draft / "code", copy_function=shutil.copyfile)
    shutil.copyfile(draft / START, draft / "__main__.py")
    (model := draft / "model").mkdir()
    with closing(Hosted(source.folder, Worker(variables=FOR_EXPORT))) as writer:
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
    write_json(draft / EXPORT_RECORD, record | {"files": sorted(_files(draft))})


def _files(folder: Path) -> set[str]:
    """With links and empty folders, but without what Python writes as it runs."""
    ends = (p for p in folder.rglob("*") if p.is_symlink() or p.is_file() or not any(p.glob("*")))
    paths = (path.relative_to(folder) for path in ends)
    return {path.as_posix() for path in paths if "__pycache__" not in path.parts}


def _written(folder: Path) -> set[str]:
    """The files of the export that is there, if one is. A user's own may have the record's name."""
    with suppress(OSError, ValueError, LookupError, TypeError, EmbodiflowError):
        if START.as_posix() in (files := read_json(folder / EXPORT_RECORD)["files"]):
            return {EXPORT_RECORD, *files}
    return set()


def _pinned(requirement: str) -> str:
    """To the release with which the export is measured."""
    wanted = Requirement(requirement)
    extras = f"[{','.join(sorted(wanted.extras))}]" if wanted.extras else ""
    try:
        return f"{wanted.name}{extras}=={version(wanted.name).partition('+')[0]}"
    except PackageNotFoundError:
        raise EmbodiflowError(f"it needs {wanted.name}, which is not installed") from None


def check_free(folder: Path) -> None:
    """Nothing is ever replaced but an earlier export."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise EmbodiflowError(f"{folder} is a file: name a new folder")
    if others := sorted(_files(folder) - _written(folder)):
        raise EmbodiflowError(
            f"{folder} holds {others[0]}, which is no part of an export: move it, or name a new "
            "folder"
        )
    if os.path.ismount(folder) or Path.cwd().is_relative_to(folder):
        raise EmbodiflowError(f"{folder} cannot be replaced while in use: name a folder inside it")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A place for a draft, which takes the folder's place only if the block succeeds."""
    beside = next(parent for parent in folder.parents if parent.exists())
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=beside) as scratch:
        yield (draft := Path(scratch, "new"))
        check_free(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        old = Path(scratch, "old")
        try:
            if folder.exists():
                folder.rename(old)
            draft.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
