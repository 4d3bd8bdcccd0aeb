"""What a stage runs on beside its data, as a listing that DVC can depend on.

Each line is `HASH  NAME`. A name is a module's path in the package, `./` and its path in the
workspace, or a backbone's folder as the settings give it.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.params.wiring import Declared, backbones, calls, settings_of
from embodiflow.sources import PACKAGE, imported, module_files, named_modules
from embodiflow.stages.digests import folder_digest
from embodiflow.stages.discovery import CODE, stage_modules

FOLDER = Path("build/code")
DATA = ("*.yaml", "*.txt")

Listing = dict[str, str]  # Hashes by name.


def listings(
    root: Path, stages: Iterable[Declared], values: Mapping[str, Any], package: Path = PACKAGE
) -> dict[str, Listing]:
    """By file name. A file covers the module of its name, and each stage that depends on it."""
    code = cache(partial(code_listing, root=root, package=package))
    found = {f"{name}.txt": dict(code(name)) for name in stage_modules(package) if name != CODE}
    for stage in stages:
        for file in (path for path in map(Path, stage.deps) if path.parent == FOLDER):
            listing, settings = found.setdefault(file.name, {}), settings_of(stage, values)
            called = (call.name for call in calls(stage.command))
            for name in (file.stem, *called, *named_modules([settings, stage.command])):
                listing |= code(name)
            listing |= _folder_listing(settings)
    return found


def as_text(listing: Listing) -> str:
    return "".join(f"{listing[name]}  {name}\n" for name in sorted(listing))


def code_listing(name: str, root: Path, package: Path = PACKAGE) -> Listing:
    """A built-in stage or a module of the workspace, and what it imports, directly or not."""

    def label(path: Path) -> str | None:
        if path.is_relative_to(package):
            return path.relative_to(package).as_posix()
        if path.is_relative_to(package.parent) and not root.is_relative_to(package.parent):
            return None  # Another library, installed beside this one.
        return f"./{path.relative_to(root).as_posix()}" if path.is_relative_to(root) else None

    if name in stage_modules(package):
        roots = [package.parent]
        files = [package / "stages/__main__.py", *module_files(stage_modules(package)[name], roots)]
    else:
        roots, files = [root, package.parent], [*module_files(name, [root])]
    paths = {*imported(files, roots, keep=label)}
    # In the package, the files beside a module are data that it may read.
    folders = {path.parent for path in paths if path.is_relative_to(package)}
    paths |= {path for folder in folders for kind in DATA for path in folder.glob(kind)}
    return {str(label(path)): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def check_fingerprint(stage: str, settings: Mapping[str, Any], root: Path) -> None:
    """Refuse to run other code, or on other weights, than the run's lineage will name."""
    if stage == CODE or not (files := list((root / FOLDER).glob("*.txt"))):
        return
    recorded = {line for file in files for line in file.read_text("utf-8").splitlines()}
    names = {line.partition("  ")[2] for line in recorded}
    folders = _folder_listing(settings)
    for each in backbones(settings).values():
        pinned = re.fullmatch(r"[0-9a-f]{64}", each.revision or "")  # A hub's revision is shorter.
        if pinned and folders.get(each.name, each.revision) != each.revision:
            raise EmbodiflowError(
                f"{each.name} has the hash {folders[each.name]}, which is not its revision in "
                "params.yaml. Put the old files back, or set the revision to that hash or to null."
            )
    for name, digest in (code_listing(stage, root) | folders).items():
        if name not in names or f"{digest}  {name}" in recorded:
            continue
        if name in folders:
            raise EmbodiflowError(
                f"{name} does not hold what it held when this run began. Start the run again. If "
                f"the machine that starts runs has no such folder, set its revision to {digest}"
            )
        raise EmbodiflowError(
            f"the code of {stage} is not the code listed in {FOLDER}: {name} differs. Start the "
            "run again, with the same embodiflow on every worker."
        )


def _folder_listing(settings: Mapping[str, Any]) -> Listing:
    """Where a folder is absent its `revision` stands for it, and the stage checks that it does."""
    return {
        each.name: folder_digest(folder) if os.path.isdir(folder) else each.revision or "unknown"
        for each in backbones(settings).values()
        if (folder := Path(os.path.expanduser(each.name))).is_absolute()
    }
