"""Making a workspace."""

from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace

EXAMPLES = "data/examples.jsonl"


def init(folder: Path, profile: str = "quick") -> Workspace:
    """Make a workspace with that profile's parameters, and a git repository unless it is in one."""
    from embodiflow.ops.templates.files import PROFILES, write_template

    if profile not in PROFILES:
        raise EmbodiflowError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
    cloned = folder.is_dir() and [path.name for path in folder.iterdir()] == [".git"]
    root = folder.resolve() if cloned else empty_folder(folder)
    write_template(root, profile)
    (root / EXAMPLES).parent.mkdir()
    (root / EXAMPLES).touch()
    if not _in_repository(root):
        git(root, "init", "--initial-branch=main")
        git(root, "add", "--all")
        git(root, "commit", "-m", f"Start from the {profile} profile", env=MACHINE)
    return Workspace(root)


def _in_repository(root: Path) -> bool:
    """Whether a repository would track the folder. Another workspace does not count."""
    try:
        top = Path(git(root, "rev-parse", "--show-toplevel"))
        visible = git(root, "ls-files", "--others", "--exclude-standard", "dvc.yaml")
    except EmbodiflowError:
        return False
    return bool(visible) and (top == root or not (top / "dvc.yaml").exists())


def empty_folder(folder: Path) -> Path:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise EmbodiflowError(f"{folder} already exists and is not empty")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()
