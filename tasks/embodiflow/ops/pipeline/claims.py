"""Who put each object into a cache or a remote, and who uses it.

Objects are named by their content, so workspaces that share storage also share objects. Each
leaves notes there, and deletes only what it added itself and no one else has a note on.
"""

import json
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


class Claims:
    def __init__(self, objects: Any, owner: str) -> None:
        """`objects` is DVC's database in `files/md5`. The notes lie beside `files`."""
        self._files, self.owner = objects.fs, owner
        top = self._files.parent(self._files.parent(objects.path))
        self._folder = self._files.join(top, "embodiflow-claims")

    def add(self, used: Iterable[str], added: Iterable[str]) -> None:
        note = {"owner": self.owner, "used": sorted(used), "added": sorted(added)}
        if note["used"] or note["added"]:
            path = self._files.join(self._folder, uuid.uuid4().hex)
            self._files.makedirs(self._folder, exist_ok=True)
            with self._files.open(f"{path}.tmp", "wb") as file:
                file.write(json.dumps(note).encode())
            self._files.move(f"{path}.tmp", f"{path}.json")  # A reader sees all of it or nothing.

    def __iter__(self) -> Iterator[Claim]:
        paths = self._files.find(self._folder) if self._files.exists(self._folder) else ()
        for path in [path for path in paths if path.endswith(".json")]:
            try:
                note = json.loads(self._files.read_bytes(path))
                yield Claim(path, note["owner"], set(note["used"]), set(note["added"]))
            except (ValueError, KeyError, TypeError):
                raise EmbodiflowError(f"the note {path} is damaged") from None

    def narrow(self, claim: Claim, used: set[str], added: set[str]) -> None:
        if (used, added) != (claim.used, claim.added):
            self.add(used, added)
            self._files.remove(claim.path)
