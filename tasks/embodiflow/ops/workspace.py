"""A workspace, and where this machine keeps what belongs to it."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import MACHINE, git

TEMPLATE = Path(__file__).parents[1] / "template"
STUDIES = ("goals", "room", "environments", "shift")
TEMPLATE_FILES = {
    "params.yaml": "params.yaml",
    "dvc.yaml": "dvc.yaml",
    **{f"study-{name}.yaml": f"studies/{name}/dvc.yaml" for name in STUDIES},
    "dags.py.txt": "dags/embodiflow_dags.py",
    "dvc-config": ".dvc/config",
    "dvc-gitignore": ".dvc/.gitignore",
    "dvcignore": ".dvcignore",
    "gitignore": ".gitignore",
}
PROFILES = ("smoke", "quick", "paper")
EXAMPLES = "data/examples.jsonl"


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
        home = Path(os.environ.get("EMBODIFLOW_HOME") or self.root / ".embodiflow").absolute()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return home

    @property
    def git_remote(self) -> str | None:
        """Set on workers, which take their snapshots from it rather than from a shared folder."""
        return os.environ.get("EMBODIFLOW_GIT_REMOTE")

    @property
    def own_tracking_uri(self) -> str:
        return f"sqlite:///{self.home / 'mlflow.db'}"

    @property
    def tracking_uri(self) -> str:
        return os.environ.get("MLFLOW_TRACKING_URI") or self.own_tracking_uri

    def lock(self, name: str) -> FileLock:
        """A lock among this machine's processes, which ends with its holder."""
        return FileLock(self.home / "locks" / f"{name}.lock")


def init(folder: Path, profile: str = "quick") -> Workspace:
    """Make a workspace: a git and DVC repository with that profile's parameters."""
    from embodiflow.params.checking import edit_params
    from embodiflow.params.files import read_yaml

    if profile not in PROFILES:
        raise EmbodiflowError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
    root = empty_folder(folder)
    for source, target in TEMPLATE_FILES.items():
        (root / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(TEMPLATE / source, root / target)
    (root / EXAMPLES).parent.mkdir()
    (root / EXAMPLES).touch()
    edit_params(root / "params.yaml", read_yaml(TEMPLATE / "profiles" / f"{profile}.yaml"))
    git(root, "init", "--initial-branch=main")
    git(root, "add", "--all")
    message = f"Start from the {profile} profile"
    git(root, "commit", "--no-gpg-sign", "--no-verify", "-m", message, env=MACHINE)
    return Workspace(root)


def empty_folder(folder: Path) -> Path:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise EmbodiflowError(f"{folder} already exists and is not empty")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()
