"""Commands about registered versions."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from embodiflow.cli.common import Json, Reason, show_result

app = Typer()


@app.command()
def models(as_json: Json = False) -> None:
    """List every registered version."""
    from embodiflow.ops import registry

    show_result(as_json, [asdict(version) for version in registry.models()], "versions")


@app.command()
def promote(
    name: str,
    version: int,
    reason: Reason = "",
    force: Annotated[bool, Option("--force", help="Overrule the gate.")] = False,
) -> None:
    """Make a version the champion."""
    from embodiflow.ops import promotion

    promotion.promote(name, version, reason, force)


@app.command()
def rollback(name: str, reason: Reason = "") -> None:
    """Go back to the previous champion."""
    from embodiflow.ops import promotion

    promotion.rollback(name, reason)


@app.command()
def rules(
    name: str,
    adopt: Annotated[
        bool, Option("--adopt", help="Take those of params.yaml, even if looser.")
    ] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Show the rules that the gate applies to a model."""
    from embodiflow.ops import promotion

    if adopt:
        promotion.adopt_rules(name, reason)
    show_result(as_json, asdict(promotion.rules(name)), "rules")


@app.command()
def history(name: str, as_json: Json = False) -> None:
    """Show who moved a champion, when and why."""
    from embodiflow.ops import promotion

    show_result(as_json, [asdict(event) for event in promotion.history(name)], "events")


@app.command()
def lineage(
    reference: Annotated[str, Argument(metavar="NAME[@ALIAS|/VERSION]")],
    other: Annotated[str | None, Argument(help="Show what differs in this version.")] = None,
    as_json: Json = False,
) -> None:
    """Show where a version came from."""
    from embodiflow.ops import lineage

    if other:
        show_result(as_json, lineage.differences(reference, other), "differences")
    else:
        show_result(as_json, lineage.lineage(reference), "lineage")


@app.command()
def restore(reference: Annotated[str, Argument(metavar="NAME/VERSION")], folder: Path) -> None:
    """Bring back the workspace that made a version, data included."""
    from embodiflow.ops import lineage

    print(f"Restored to {lineage.restore(reference, folder).root}")
