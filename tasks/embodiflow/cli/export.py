"""The command that exports a version."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from embodiflow.cli.common import Json, show_result

app = Typer()


@app.command()
def export(
    model: Annotated[str, Argument(metavar="NAME[@ALIAS|/VERSION]")],
    folder: Annotated[Path, Argument(metavar="DIR")],
    precision: Annotated[
        str, Option(help="Such as fp32.  [default: the fastest that scores well enough]")
    ] = "",
    as_json: Json = False,
) -> None:
    """Write a version as a folder that runs without torch, MLflow or a network."""
    from embodiflow.ops.export import export

    show_result(as_json, asdict(export(model, folder, precision)), "export.summary")
