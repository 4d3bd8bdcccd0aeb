"""Versioned data: this machine's DVC cache, and the DVC remote behind it if there is one."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from configobj import ConfigObj
from dvc.config import Config
from dvc.repo import Repo
from dvc_data.hashfile.build import build
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.transfer import transfer

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.ops.system.paths import Workspace


def md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def files_in(path: Path) -> list[Path]:
    return sorted(p for p in (path, *path.rglob("*")) if p.is_file())


class Store:
    """Whatever it hands out has been checked against its hash, which DVC itself takes on trust."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        settings = Config(str(workspace.root / ".dvc"))
        usual = workspace.home / "cache" if workspace.git_remote else workspace.root / ".dvc/cache"
        self.remote = settings["core"].get("remote")
        self.cache = Path(settings["cache"].get("dir") or usual)
        self._remotes = settings.load_config_to_level().get("remote", {})
        if workspace.git_remote and not self.remote:
            raise EmbodiflowError("workers need a DVC remote: dvc remote add --default NAME URL")
        self.cache.mkdir(parents=True, exist_ok=True)
        self.repo = Repo(str(workspace.root), config={"cache": {"dir": str(self.cache)}})

    def share_with(self, clone: Path, cache: bool = True) -> None:
        """Give a copy of the workspace the same remotes, and perhaps the same cache.

        DVC's configuration holds only ASCII, so other paths are reached through links.
        """
        folder, remotes = clone / ".dvc", deepcopy(self._remotes)
        (folder / "tmp").mkdir(exist_ok=True)
        for name, remote in remotes.items():
            if not remote["url"].isascii():
                (folder / "tmp" / f"remote-{name}").symlink_to(remote["url"])
                remote["url"] = f"tmp/remote-{name}"
        local = {"core": {"remote": self.remote} if self.remote else {}, "cache": {"dir": "cache"}}
        if cache:
            (folder / "cache").symlink_to(self.cache)
        sections = {f'remote "{name}"': remote for name, remote in remotes.items()}
        (folder / "config.local").write_text("\n".join(ConfigObj(local | sections).write()))

    def path(self, digest: str) -> Path:
        return Path(self.repo.cache.local.oid_to_path(digest))

    def listing(self, digest: str) -> dict[str, str]:
        """An output's files and their hashes. A single file is listed as ""."""
        if not digest.endswith(".dir"):
            return {"": digest}
        return {item["relpath"]: item["md5"] for item in read_json(self._checked(digest))}

    def objects(self, digests: Iterable[str]) -> set[str]:
        return {each for digest in digests for each in (digest, *self.listing(digest).values())}

    def has(self, digests: Iterable[str]) -> bool:
        try:
            absent = {each for each in self.objects(digests) if not self.path(each).exists()}
        except DamagedError:
            return False
        return not absent or bool(
            self.remote and not self.repo.cloud.status(_infos(absent)).missing
        )

    def restore(self, hashes: Mapping[str, str], root: Path) -> None:
        """Make each path below `root` hold exactly the output that has its hash."""
        for name, digest in hashes.items():
            wanted = {root / name / file: each for file, each in self.listing(digest).items()}
            for extra in set(files_in(root / name)) - wanted.keys():
                extra.unlink()
            stale = {p: each for p, each in wanted.items() if not (p.exists() and md5(p) == each)}
            self._pull(stale.values())
            for path, each in stale.items():
                spare = self.workspace.root / path.relative_to(root)
                source = self._checked(each, spare)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # It may be a link into the cache.
                shutil.copyfile(source, path)

    def keep(self, hashes: Mapping[str, str], root: Path) -> None:
        """Cache outputs that DVC has not: even a `cache: false` one has to reach the next task."""
        cache = self.repo.cache.local
        for name, digest in hashes.items():
            if not self.path(digest).exists() and (root / name).exists():
                staged, _, output = build(cache, str(root / name), cache.fs, "md5")
                transfer(staged, cache, {output.hash_info}, shallow=False)

    def push(self, digests: Iterable[str]) -> None:
        """Upload outputs, and then the record of which inputs gave them."""
        if self.remote:
            objects = _infos(self.objects(digests))
            with self._reaching_remote():
                if self.repo.cloud.push(objects).failed:
                    raise OSError("an upload failed")
                runs = self.repo.cloud.get_remote_odb(None, "push", hash_name="md5-dos2unix")
                self.repo.stage_cache.transfer(self.repo.cache.legacy, runs, force=False)

    def copy_to(self, root: Path, digests: Iterable[str]) -> None:
        """Fill the cache of another workspace, which then stands on its own."""
        for digest in self.objects(digests):
            target = root / ".dvc/cache" / self.path(digest).relative_to(self.cache)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._checked(digest), target)

    @contextmanager
    def _reaching_remote(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each kind of storage has errors of its own.
            raise EmbodiflowError(f"the DVC remote {self.remote!r} failed: {error}") from error

    def _pull(self, digests: Iterable[str]) -> None:
        if self.remote and (absent := [each for each in digests if not self.path(each).exists()]):
            with self._reaching_remote():
                self.repo.cloud.pull(_infos(absent))

    def _checked(self, digest: str, spare: Path | None = None) -> Path:
        """A sound copy in the cache, mended from the workspace's file or the remote if need be."""
        path = self.path(digest)

        def sound(copy: Path) -> bool:
            return copy.is_file() and md5(copy) == digest.removesuffix(".dir")

        if sound(path):
            return path
        existed = path.exists()
        path.unlink(missing_ok=True)
        if spare and sound(spare):
            path.parent.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copyfile(spare, path))
        self._pull([digest])
        if sound(path):
            return path
        if path.exists():
            path.unlink()
            raise DamagedError(
                f"{digest} is corrupt in the DVC remote: delete it there and run again"
            )
        state = "was corrupt and has been removed from" if existed else "is missing from"
        raise DamagedError(
            f"{digest} {state} the DVC cache, and no remote has it: run again to rebuild it"
        )


class DamagedError(EmbodiflowError):
    pass


def _infos(digests: Iterable[str]) -> set[HashInfo]:
    return {HashInfo("md5", digest) for digest in digests}
