"""The git command line."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from embodiflow.errors import EmbodiflowError

MACHINE = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "embodiflow"), ("EMAIL", "embodiflow@localhost"))
}


def git(folder: Path, *arguments: str, env: Mapping[str, str] = {}, stdin: str = "") -> str:
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0", **env},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise EmbodiflowError(f"git {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout.removesuffix("\n")
