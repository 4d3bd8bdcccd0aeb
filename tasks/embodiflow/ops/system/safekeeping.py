"""Keeping a folder from other users, and from `git clean`."""

import re
import stat
from contextlib import suppress
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import git


def make_private(home: Path) -> None:
    """Make the folder, or close one that exists, so that only its owner can enter it."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (mode := home.stat().st_mode) & 0o077:
        return
    if not mode & stat.S_ISVTX:  # A sticky folder, such as /tmp, is everyone's.
        with suppress(PermissionError):
            return home.chmod(0o700)
    raise EmbodiflowError(
        f"{home} is open to other users, and is not yours to close: "
        f"set EMBODIFLOW_HOME to a folder of your own, such as {home / 'embodiflow'}"
    )


def keep_from_git_clean(folder: Path) -> None:
    """`git clean -xfd` skips a folder that is a repository, so this makes it an empty one."""
    marker = folder / ".git"
    if marker.is_file() or (marker / "refs").is_dir() or not folder.is_dir():
        return
    if not (top := next((p for p in folder.resolve().parents if (p / ".git").exists()), None)):
        return
    # A folder that cannot be marked, as on a disk that is full or read-only, can still be read.
    with suppress(OSError, EmbodiflowError):
        _ignore(top, folder.resolve().relative_to(top))
        for part in ("info", "objects"):
            (marker / part).mkdir(parents=True, exist_ok=True)
        (marker / "info" / "exclude").write_text("*\n")
        (marker / "HEAD").write_text("ref: refs/heads/main\n")
        (marker / "refs").mkdir(exist_ok=True)


def _ignore(top: Path, folder: Path) -> None:
    """Git would list a repository that it does not ignore, and `git add --all` would fail on it."""
    try:
        git(top, "check-ignore", "--quiet", f"./{folder}/")
    except EmbodiflowError:
        rules = top / git(top, "rev-parse", "--git-path", "info/exclude")
        rules.parent.mkdir(exist_ok=True)
        pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", folder.as_posix())
        with rules.open("a", encoding="utf-8") as file:
            file.write(f"\n/{pattern}/\n")
