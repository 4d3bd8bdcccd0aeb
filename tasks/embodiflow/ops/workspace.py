"""Making a workspace."""

import shutil
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace

TEMPLATE = Path(__file__).parents[1] / "template"
STUDIES = ("goals", "room", "environments", "shift")
TEMPLATE_FILES = {
    "params.yaml": "params.yaml",
    "dvc.yaml": "dvc.yaml",
    **{f"study-{name}.yaml": f"studies/{name}/dvc.yaml" for name in STUDIES},
    **{f"study-{name}-params.yaml": f"studies/{name}/params.yaml" for name in STUDIES},
    "dags.py.txt": "dags/embodiflow_dags.py",
    "dvc-config": ".dvc/config",
    "dvc-gitignore": ".dvc/.gitignore",
    "dvcignore": ".dvcignore",
    "gitignore": ".gitignore",
}
PROFILES = ("smoke", "quick", "paper")
EXAMPLES = "data/examples.jsonl"


def init(folder: Path, profile: str = "quick") -> Workspace:
    """Make a workspace: a git and DVC repository with that profile's parameters."""
    from embodiflow.params.editing import edit_params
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
