"""The files of a new workspace, in today's format and in each earlier one."""

import shutil
import tempfile
from pathlib import Path

from embodiflow.params.editing import edit_params
from embodiflow.params.files import PARAMS, flattened, read_values, read_yaml
from embodiflow.params.formats import FORMAT
from embodiflow.sources import PACKAGE

TEMPLATE = PACKAGE / "template"
STUDIES = ("goals", "room", "environments", "shift")
WITHOUT_SETTINGS = ("household", "follower", "guidance")  # Studies too.
TEMPLATE_FILES = {
    "params.yaml": "params.yaml",
    "dvc.yaml": "dvc.yaml",
    **{f"study-{name}.yaml": f"studies/{name}/dvc.yaml" for name in STUDIES},
    **{f"study-{name}-params.yaml": f"studies/{name}/params.yaml" for name in STUDIES},
    **{f"study-{name}.yaml": f"studies/{name}/dvc.yaml" for name in WITHOUT_SETTINGS},
    "dags.py.txt": "dags/embodiflow_dags.py",
    "dvc-config": ".dvc/config",
    "dvc-gitignore": ".dvc/.gitignore",
    "dvcignore": ".dvcignore",
    "gitignore": ".gitignore",
}
PROFILES = ("smoke", "quick", "paper")


def write_template(root: Path, profile: str, format: int = FORMAT) -> None:
    folder = TEMPLATE if format == FORMAT else TEMPLATE / "formats" / str(format)
    for source, target in TEMPLATE_FILES.items():
        if format == FORMAT or (folder / source).exists():
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / source, root / target)
    edit_params(root / PARAMS, read_yaml(folder / "profiles" / f"{profile}.yaml"))


def template_texts(profile: str, format: int = FORMAT) -> dict[str, str]:
    """By its path in a workspace, each file as that format's `init` wrote it."""
    with tempfile.TemporaryDirectory() as folder:
        write_template(root := Path(folder), profile, format)
        paths = (path for path in TEMPLATE_FILES.values() if (root / path).exists())
        return {path: (root / path).read_text(encoding="utf-8") for path in paths}


def nearest_profile(root: Path, format: int) -> str:
    """The profile with which most of the workspace's values agree, and in a tie `quick`."""
    values = flattened(read_values(root))

    def agreement(profile: str) -> tuple[int, bool]:
        with tempfile.TemporaryDirectory() as folder:
            write_template(Path(folder), profile, format)
            made = flattened(read_values(Path(folder)))
        return sum(values.get(key, ...) == value for key, value in made.items()), profile == "quick"

    return max(PROFILES, key=agreement)
