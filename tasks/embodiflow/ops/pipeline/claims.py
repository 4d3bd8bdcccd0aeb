"""Who put each object into a cache or a remote, and who uses it.

Objects are named by their content, so workspaces that share storage also share objects. Each
leaves notes there, and deletes only what it added itself and no one else has a note on.
"""

import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from embodiflow.errors import EmbodiflowError


@dataclass(frozen=True)
class Claim:
    path: str
    owner: str
    used: set[str]
    added: set[str]
    copied: bool  # It was written into another folder, of which this one is a copy.


class Claims:
    def __init__(self, objects: Any, owner: str) -> None:
        """`objects` is DVC's database in `files/md5`. The notes lie beside `files`."""
        self._objects, self._files, self._owner = objects, objects.fs, owner
        top = self._files.parent(self._files.parent(objects.path))
        self._folder = self._files.join(top, "embodiflow-claims")

    def add(self, used: Iterable[str], added: Iterable[str]) -> None:
        note: dict[str, object] = {"used": sorted(used), "added": sorted(added)}
        if any(note.values()):
            self._objects.makedirs(self._folder)
            text = json.dumps(note | {"owner": self._owner, "inode": self._inode()})
            path = self._files.join(self._folder, f"{uuid.uuid4().hex}.json")
            self._files.upload_fobj(io.BytesIO(text.encode()), path)

    def __iter__(self) -> Iterator[Claim]:
        paths = self._files.find(self._folder) if self._files.exists(self._folder) else ()
        for path in [path for path in paths if path.endswith(".json")]:
            try:
                note = json.loads(self._files.read_bytes(path))
                copied = note["inode"] != self._inode()
                yield Claim(path, note["owner"], set(note["used"]), set(note["added"]), copied)
            except (ValueError, KeyError, TypeError):
                raise EmbodiflowError(f"the note {path} is damaged") from None

    def narrow(self, claim: Claim, used: set[str], added: set[str]) -> None:
        if (used, added) != (claim.used, claim.added):
            self.add(used, added)
            self._files.remove(claim.path)

    def _inode(self) -> int | None:
        return os.stat(self._folder).st_ino if self._files.protocol == "local" else None
