"""The command that brings a workspace to this release."""

import json
import sys

from typer import Typer

from embodiflow.cli.common import Json

app = Typer()


@app.command()
def upgrade(as_json: Json = False) -> None:
    """Bring the workspace to this release, keeping your edits."""
    from embodiflow.ops.upgrade import upgrade

    done = upgrade()
    print(json.dumps(done._asdict()) + "\n" if as_json else done.diff, end="")
    changed = f"Changed {', '.join(done.files)}. Nothing is committed: read the diff, and commit."
    print(changed if done.files else "The workspace is up to date.", file=sys.stderr)
