"""Commands that make and tidy a workspace."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

app = Typer()


@app.command()
def init(
    folder: Path,
    profile: Annotated[str, Option(help="smoke, quick or paper.")] = "quick",
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a parameter.")
    ] = None,
) -> None:
    """Make a workspace."""
    from embodiflow.ops import workspace

    workspace.init(folder, profile, settings or ())
    if not (folder / ".git").exists():
        print(
            "It is part of a larger git repository: commit its files, data/ included.",
            file=sys.stderr,
        )
    print(
        f"Made a {profile} workspace in {folder}. Go there and type: embodiflow run",
        file=sys.stderr,
    )


@app.command()
def clean(
    yes: Annotated[bool, Option("--yes", help="Delete. Without it, only count.")] = False,
    remote: Annotated[bool, Option("--remote", help="Clean the DVC remote too.")] = False,
    days: Annotated[float, Option(min=0, help="Keep whatever is younger than this.")] = 7,
) -> None:
    """Delete data that no registered version, commit or current result needs."""
    from embodiflow.ops import cleanup

    found = cleanup.clean(delete=yes, remote=remote, days=days)
    for reason in found.left_alone:
        print(f"Left alone {reason}.")
    size = f"{found.files} files, {found.bytes / 2**20:.1f} MB"
    print(f"Deleted {size}." if yes else f"Nothing needs {size}. Delete them with --yes.")
