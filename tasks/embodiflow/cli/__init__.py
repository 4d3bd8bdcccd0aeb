"""The command line: wiring only. Each command imports what it needs when it runs."""

import os
import sys

from typer import Typer

from embodiflow.cli import (
    acting,
    examples,
    export,
    inference,
    measuring,
    serving,
    training,
    upgrade,
    versions,
    workspace,
)
from embodiflow.cli.common import STYLE
from embodiflow.startup import begin_command

app = Typer(
    help="Keep an embodied agent's language-driven models trained.",
    add_completion=False,
    pretty_exceptions_enable=False,
    **STYLE,
)
GROUPS = (workspace, upgrade, training, versions, inference, serving, export, acting, measuring)
for group in GROUPS:
    app.add_typer(group.app)
app.add_typer(examples.app, name="data")


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    begin_command()
    try:
        app()
    except Exception as error:
        from embodiflow.ops.system.events import explain

        if (message := explain(error)) is None or os.environ.get("EMBODIFLOW_DEBUG"):
            raise
        sys.exit(f"error: {message}")
