"""Making a workspace."""

from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace

EXAMPLES = "data/examples.jsonl"


def init(folder: Path, profile: str = "quick") -> Workspace:
    """Make a workspace: a git and DVC repository with that profile's parameters."""
    from embodiflow.ops.templates.files import PROFILES, write_template

    if profile not in PROFILES:
        raise EmbodiflowError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
    root = empty_folder(folder)
    write_template(root, profile)
    (root / EXAMPLES).parent.mkdir()
    (root / EXAMPLES).touch()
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
