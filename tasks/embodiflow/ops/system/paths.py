"""A workspace, and where this machine keeps what belongs to it."""

import os
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.environment import (
    absolute,
    absolute_remote,
    absolute_tracking_uri,
    sqlite_uri,
)
from embodiflow.ops.system.safekeeping import keep_from_git_clean, make_private


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Workspace":
        """The workspace that holds `start`, by default the current folder."""
        start = (start or Path()).resolve()
        for folder in (start, *start.parents):
            if (folder / "dvc.yaml").exists() and (folder / ".dvc").is_dir():
                return cls(folder)
        raise EmbodiflowError(f"{start} is not in a workspace. Make one: embodiflow init DIR")

    @property
    def home(self) -> Path:
        """Logs, checkpoints, secrets and the local registry. Only its owner can read it."""
        home = absolute(os.environ.get("EMBODIFLOW_HOME") or str(self.root / ".embodiflow"))
        make_private(home)
        # The cache holds the data behind the registered versions.
        for folder in (home, self.root / ".dvc" / "cache"):
            keep_from_git_clean(folder)
        return home

    @property
    def git_remote(self) -> str | None:
        """Set on workers, which take their snapshots from it rather than from a shared folder."""
        remote = os.environ.get("EMBODIFLOW_GIT_REMOTE")
        return absolute_remote(remote) if remote else None

    @property
    def own_tracking_uri(self) -> str:
        return sqlite_uri(self.home / "mlflow.db")

    @property
    def tracking_uri(self) -> str:
        uri = os.environ.get("MLFLOW_TRACKING_URI")
        return absolute_tracking_uri(uri) if uri else self.own_tracking_uri

    def lock(self, name: str) -> FileLock:
        """A lock among this machine's processes, which ends with its holder."""
        return FileLock(self.home / "locks" / f"{name}.lock")
