"""Making a workspace."""

from collections.abc import Sequence
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace

EXAMPLES = "data/examples.jsonl"


def init(folder: Path, profile: str = "quick", settings: Sequence[str] = ()) -> Workspace:
    """Make a workspace with that profile's parameters, and a git repository unless it is in one.

    Each of `settings`, as `KEY=VALUE`, changes one of the parameters.
    """
    from embodiflow.ops.templates.files import PROFILES, TEMPLATE, write_template
    from embodiflow.params.editing import edit_params, parse_settings, with_settings
    from embodiflow.params.files import PARAMS, read_yaml

    if profile not in PROFILES:
        raise EmbodiflowError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
    with_settings(read_yaml(TEMPLATE / PARAMS), settings)  # An unknown key leaves no folder.
    cloned = folder.is_dir() and [path.name for path in folder.iterdir()] == [".git"]
    root = folder.resolve() if cloned else empty_folder(folder)
    write_template(root, profile)
    edit_params(root / PARAMS, parse_settings(settings))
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
