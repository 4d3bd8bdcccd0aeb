"""Versioned data: this machine's DVC cache, and the DVC remote behind it if there is one."""

import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path

from configobj import ConfigObj
from dvc.config import Config
from dvc_data.hashfile.build import build
from dvc_data.hashfile.transfer import transfer
from dvc_data.hashfile.tree import Tree

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.files import read_json
from embodiflow.hosting.checksum import md5
from embodiflow.ops.pipeline.claims import Claims
from embodiflow.ops.pipeline.graph import open_repo
from embodiflow.ops.pipeline.history import History
from embodiflow.ops.pipeline.remote import Remote
from embodiflow.ops.system.paths import Workspace

Spares = Callable[[], Iterable[Path]]  # Files and folders that may be copies of lost data.


class DamagedError(EmbodiflowError):
    """No sound copy of an object could be found."""


class LostError(DamagedError, TransientError):
    """Nor is a bad copy in the way, so a run can rebuild it."""


def files_in(path: Path) -> list[Path]:
    return sorted(p for p in (path, *path.rglob("*")) if p.is_file())


class Store:
    """Whatever it hands out has been checked against its hash, which DVC itself takes on trust."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        settings = Config(str(workspace.root / ".dvc"))
        usual = workspace.home / "cache" if workspace.git_remote else workspace.root / ".dvc/cache"
        self.cache = Path(settings["cache"].get("dir") or usual)
        self._remotes = settings.load_config_to_level().get("remote", {})
        if not (name := settings["core"].get("remote")) and workspace.git_remote:
            raise EmbodiflowError("workers need a DVC remote: dvc remote add --default NAME URL")
        self.cache.mkdir(parents=True, exist_ok=True)
        self._repo = open_repo(workspace.root, cache={"dir": str(self.cache)})
        self.local = self._repo.cache.local  # DVC's database of the cache's objects.
        self.remote = Remote(self._repo, name) if name else None

    @cached_property
    def owner(self) -> str:
        return History(self.workspace).owner

    def share_with(self, clone: Path, standalone: bool = False) -> None:
        """Give a copy of the workspace the same remotes, and unless `standalone` the same cache.

        DVC's configuration cannot hold every character, so other paths are reached through links.
        """
        folder, remotes = clone / ".dvc", deepcopy(self._remotes)
        (folder / "tmp").mkdir(parents=True, exist_ok=True)
        for number, remote in enumerate(remotes.values()):
            url = remote.get("url", "")
            if os.path.isabs(url) and not re.fullmatch(r"[\w./ -]+", url, re.ASCII):
                (folder / "tmp" / f"remote-{number}").symlink_to(url)
                remote["url"] = f"tmp/remote-{number}"
        core = {"remote": self.remote.name} if self.remote else {}
        if not standalone:
            (folder / "cache").symlink_to(self.cache)
            core["no_scm"] = "true"  # So the user's git settings cannot reach DVC.
        sections = {f'remote "{name}"': remote for name, remote in remotes.items()}
        config = ConfigObj({"core": core, "cache": {"dir": "cache"}} | sections)
        (folder / "config.local").write_text("\n".join(config.write()))

    def ignores(self, path: Path) -> bool:
        """Whether a .dvcignore of the workspace hides it."""
        return bool(self._repo.dvcignore.is_ignored(self._repo.fs, str(path), False))

    def path(self, digest: str) -> Path:
        return Path(self.local.oid_to_path(digest))

    def listing(self, digest: str, name: str = "", spares: Spares = tuple) -> dict[str, str]:
        """An output's files and their hashes. A single file is listed as ""."""
        if not digest.endswith(".dir"):
            return {"": digest}
        self._obtain({digest}, name, spares)
        return {item["relpath"]: item["md5"] for item in read_json(self.path(digest))}

    def objects(self, digests: Iterable[str]) -> set[str]:
        return {each for digest in digests for each in (digest, *self.listing(digest).values())}

    def has(self, digests: Iterable[str]) -> bool:
        try:
            absent = {each for each in self.objects(digests) if not self.path(each).exists()}
        except DamagedError:
            return False
        return not absent or bool(self.remote and not self.remote.lacks(absent))

    def restore(self, hashes: Mapping[str, str], root: Path, spares: Spares = tuple) -> None:
        """Make each path below `root` hold exactly the output that has its hash."""
        for name, digest in hashes.items():
            wanted = {
                root / name / f: each for f, each in self.listing(digest, name, spares).items()
            }
            stale = {p: each for p, each in wanted.items() if not _sound(p, each)}
            self._obtain(set(stale.values()), name, spares)
            for extra in set(files_in(root / name)) - wanted.keys():
                extra.unlink()
            if digest.endswith(".dir"):
                (root / name).mkdir(parents=True, exist_ok=True)
            for path, each in stale.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # It may be a link into the cache.
                shutil.copyfile(self.path(each), path)

    def fetch(self, digest: str) -> None:
        """Bring an output into the cache, if a sound copy can be had."""
        with suppress(LostError):
            self._obtain(self.objects([digest]))

    def add(self, name: str, root: Path) -> str:
        """Cache a file or folder of the workspace or of a copy of it, and return its hash."""
        path, ignore = root / name, open_repo(root).dvcignore
        staged, _, output = build(self.local, str(path), self.local.fs, "md5", ignore=ignore)
        if transfer(staged, self.local, {output.hash_info}, shallow=False).failed:
            raise TransientError(f"{path} could not be copied to {self.cache}: is its disk full?")
        return str(output.oid)

    def keep(self, hashes: Mapping[str, str], root: Path) -> None:
        """Cache outputs that DVC has not: even a `cache: false` one has to reach the next task."""
        for name, digest in hashes.items():
            if not self.path(digest).exists() and (root / name).exists():
                self.add(name, root)

    def push(self, digests: Iterable[str], made_since: float = float("inf")) -> None:
        """Claim outputs, and upload them. What was cached since `made_since` is this run's own."""
        objects = self.objects(digests)
        cached = {each: path for each in objects if (path := self.path(each)).exists()}
        made = (each for each, path in cached.items() if path.stat().st_mtime >= made_since)
        Claims(self.local, self.owner).add(objects, made)
        if remote := self.remote:
            self._obtain(new := remote.lacks(objects, replacing=True))
            if remote.can_list:
                with remote.reached():
                    Claims(remote.objects, self.owner).add(objects, new)
            remote.upload(new)

    def copy_to(self, root: Path, hashes: Mapping[str, str]) -> None:
        """Fill the cache of a workspace that has those outputs. It then stands on its own."""
        for name, digest in hashes.items():
            copies = {each: root / name / file for file, each in self.listing(digest).items()}
            for each, source in ({digest: self.path(digest)} | copies).items():
                _place(source, root / ".dvc/cache" / self.path(each).relative_to(self.cache))

    def _obtain(self, digests: set[str], name: str = "", spares: Spares = tuple) -> None:
        """Have sound copies in the cache, from the workspace's `name`, the remote or the spares."""
        lacking, corrupt = self._sift(digests)
        lacking = self._salvage(lacking, lambda: [self.workspace.root / name] if name else [])
        failure: EmbodiflowError | None = None
        if lacking and self.remote:
            try:
                self.remote.download(lacking)
            except EmbodiflowError as error:
                failure = error
        lacking, corrupt_remotely = self._sift(lacking)
        if not (lacking := self._salvage(lacking, spares)):
            return
        if failure:
            raise failure
        digest, part = min(lacking & corrupt_remotely or lacking), f" ({name})" if name else ""
        if digest in corrupt_remotely:
            raise DamagedError(
                f"{digest} is corrupt in the DVC remote{part}: delete it there and run again"
            )
        state = "was corrupt and has been removed from" if digest in corrupt else "is missing from"
        raise LostError(f"{digest} {state} the DVC cache{part}, and no remote has it")

    def _sift(self, digests: set[str]) -> tuple[set[str], set[str]]:
        """Those that the cache lacks, and among them those whose corrupt copy it has just lost."""
        lacking = {digest for digest in digests if not _sound(self.path(digest), digest)}
        corrupt = {digest for digest in lacking if self.path(digest).exists()}
        for digest in corrupt:
            self.path(digest).unlink(missing_ok=True)
        return lacking, corrupt

    def _salvage(self, lacking: set[str], spares: Spares) -> set[str]:
        """Cache whatever the spares have of the lacking objects, and return the rest."""
        lacking = set(lacking)
        for place in spares() if lacking else ():
            if place.is_dir() and any(digest.endswith(".dir") for digest in lacking):
                *_, folder = build(self.local, str(place), self.local.fs, "md5", dry_run=True)
                if isinstance(folder, Tree) and folder.oid in lacking:
                    self.local.add_bytes(folder.oid, folder.as_bytes())
                    lacking.remove(folder.oid)
            for file in files_in(place):
                if lacking and (digest := md5(file)) in lacking:
                    _place(file, self.path(digest))
                    lacking.remove(digest)
            if not lacking:
                break
        return lacking


def _sound(copy: Path, digest: str) -> bool:
    return copy.is_file() and md5(copy) == digest.removesuffix(".dir")


def _place(source: Path, target: Path) -> None:
    """Others read a cache meanwhile, so an object appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.copyfile(source, target.with_name(f".{uuid.uuid4().hex}.tmp"))).replace(target)
