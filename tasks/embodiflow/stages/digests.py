"""The hash of a backbone's folder, which may hold many gigabytes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def folder_digest(folder: Path) -> str:
    """Of the names and contents of its files: the same on every machine that has a copy."""
    lines = (f"{_file_digest(path)}  {path.relative_to(folder)}\n" for path in _files(folder))
    return hashlib.sha256(os.fsencode("".join(sorted(lines)))).hexdigest()


def _files(folder: Path) -> Iterator[Path]:
    """Without hidden ones, such as `.git` and the hub's `.cache`, which change by themselves."""
    for path in folder.iterdir():
        if not path.name.startswith("."):
            yield from _files(path) if path.is_dir() else filter(Path.is_file, [path])


def _file_digest(path: Path) -> str:
    """Remembered until the file changes. `cp -p` can keep its size and mtime, but not its ctime."""
    stat = path.stat()
    stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    note = user_cache_path("embodiflow") / "digests" / name
    with suppress(OSError):
        digest, _, noted = note.read_text().partition(" ")
        if noted == stamp:  # The stamp comes last, so a half-written note does not match.
            return digest
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):  # A read-only home costs only time.
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"{digest} {stamp}")
    return digest
