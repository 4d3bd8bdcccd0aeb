"""The DVC remote. DVC's index of what it holds is not used, since `clean` outdates it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from dvc.config import ConfigError
from dvc.repo import Repo
from dvc.stage.cache import RunCacheNotSupported
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.transfer import transfer

from embodiflow.errors import EmbodiflowError, TransientError


class Remote:
    def __init__(self, repo: Repo, name: str) -> None:
        self._repo, self.name = repo, name

    @cached_property
    def objects(self) -> Any:
        """DVC's database of the objects that it holds."""
        with self.reached():
            return self._repo.cloud.get_remote_odb(None, "embodiflow")

    @property
    def can_list(self) -> bool:
        return self.objects.fs.protocol not in ("http", "https")

    def lacks(self, digests: Iterable[str], replacing: bool = False) -> set[str]:
        """DVC deletes the corrupt files that it meets in a folder: right only when `replacing`."""
        wanted = set(digests)
        with self.reached():
            if self.objects.fs.protocol == "local" and not replacing:
                return {digest for digest in wanted if not self.objects.exists(digest)}
            return wanted - set(self.objects.oids_exist(wanted))

    def download(self, digests: Iterable[str]) -> None:
        """Those of the objects that it has."""
        cache, wanted = self._repo.cache.local, set(digests)
        if found := sorted(wanted - self.lacks(wanted)):
            with self.reached():
                paths = [self.objects.oid_to_path(digest) for digest in found]
                cache.add(paths, self.objects.fs, found, verify=False, check_exists=False)

    def download_records(self, key: str) -> None:
        """The run cache's records for one stage's inputs. DVC itself can only fetch them all."""
        folder = Path(self._repo.stage_cache.cache_dir, key[:2], key)
        if not self.can_list:
            return
        with self.reached():
            runs = self._repo.cloud.get_remote_odb(None, "fetch", hash_name="md5-dos2unix")
            if runs.fs.exists(theirs := runs.fs.join(runs.path, "runs", key[:2], key)):
                folder.mkdir(parents=True, exist_ok=True)
                for record in runs.fs.find(theirs):
                    if not (ours := folder / runs.fs.name(record)).exists():
                        runs.fs.get_file(record, str(ours))

    def upload(self, digests: Iterable[str]) -> None:
        """Objects, and then the record of which inputs gave them."""
        cache, infos = self._repo.cache, {HashInfo("md5", digest) for digest in digests}
        with self.reached():
            if transfer(cache.local, self.objects, infos, cache_odb=cache.local).failed:
                raise OSError("an upload failed")
            runs = self._repo.cloud.get_remote_odb(None, "push", hash_name="md5-dos2unix")
            with suppress(RunCacheNotSupported):  # Over HTTP.
                self._repo.stage_cache.transfer(cache.legacy, runs, force=False)

    @contextmanager
    def reached(self) -> Iterator[None]:
        try:
            yield
        except EmbodiflowError:
            raise
        except Exception as error:  # Each kind of storage has errors of its own.
            lasting = isinstance(error, ConfigError | PermissionError | ImportError)
            raise (EmbodiflowError if lasting else TransientError)(
                f"the DVC remote {self.name!r} failed: {error}"
            ) from error
