"""Finding and deleting a workspace's unneeded objects in one cache or remote."""

import hashlib
import json
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.claims import Claims
from embodiflow.ops.pipeline.locks import remembered_outputs


class Sweep:
    """An object goes only if this owner added it, it is old, and nothing in sight uses it."""

    def __init__(
        self, objects: Any, owner: str, needed: set[str], cutoff: float, private: bool = False
    ) -> None:
        """A `private` cache lies within the workspace, and was copied or moved along with it.

        The claims that came with it are the owner's, and so are the outputs in its run cache.
        """
        self._objects, self._files, self._claims = objects, objects.fs, Claims(objects, owner)
        self._needed = needed
        self._present = present = set(objects.all())
        claims = list(self._claims)
        mine = [claim for claim in claims if claim.owner == owner or (private and claim.copied)]
        # A young claim may be that of a run which is under way.
        self._old = [claim for claim in mine if self._modified(claim.path) <= cutoff]
        used = {digest for claim in claims if claim not in self._old for digest in claim.used}
        own = remembered_outputs(Path(objects.path).parents[1]) if private else set()
        added = self._with_files(own & present).union(*(claim.added for claim in mine))
        spare = (added & present) - needed - used
        spare = {each for each in spare if self._modified(objects.oid_to_path(each)) <= cutoff}
        # Any folder that stays keeps its files, whoever it belongs to.
        self.unneeded = spare and spare - self._with_files(present - spare)
        foreign = {each for claim in claims if claim not in mine for each in claim.used}
        self.foreign = (present - needed) & (foreign | (present - added))

    def size(self) -> int:
        return sum(self._files.size(self._objects.oid_to_path(each)) for each in self.unneeded)

    def delete(self) -> None:
        # Listings go first, since DVC takes one for proof that its files are there.
        for digest in sorted(self.unneeded, key=lambda digest: not digest.endswith(".dir")):
            self._files.remove(self._objects.oid_to_path(digest))
        left = self._present - self.unneeded
        for claim in self._old:
            self._claims.narrow(claim, claim.used & self._needed, claim.added & left)

    def _modified(self, path: str) -> float:
        return float(self._files.fs.modified(path).timestamp())

    def _with_files(self, digests: set[str]) -> set[str]:
        found = set(digests)
        for digest in (each for each in digests if each.endswith(".dir")):
            listing = self._files.read_bytes(path := self._objects.oid_to_path(digest))
            if f"{hashlib.md5(listing, usedforsecurity=False).hexdigest()}.dir" != digest:
                raise EmbodiflowError(f"the listing {path} is corrupt; mend or delete it")
            found.update(item["md5"] for item in json.loads(listing))
        return found
