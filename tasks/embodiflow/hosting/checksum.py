"""The checksum of a file or folder, in the form that DVC gives to a stage's output."""

import hashlib
import json
from fnmatch import fnmatchcase
from pathlib import Path


def md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def checksum(path: Path, without: str = "") -> str:
    """Files whose names match the pattern `without` do not count."""
    if path.is_file():
        return md5(path)
    files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    listing = [
        {"md5": md5(file), "relpath": name}
        for name, file in sorted(files.items())
        if not fnmatchcase(file.name, without)
    ]
    return hashlib.md5(json.dumps(listing).encode(), usedforsecurity=False).hexdigest() + ".dir"
