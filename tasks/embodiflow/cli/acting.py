"""The command that carries an instruction out."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from embodiflow.cli.common import Json, Version, show_result

app = Typer()


@app.command()
def act(
    text: Annotated[str, Argument(show_default=False)] = "",
    scene: Annotated[
        str | None,
        Option(metavar="ID|PATH", help="An EAI task's scene, or a graph.  [default: a flat]"),
    ] = None,
    goal: Annotated[str | None, Option(help="Plan this goal, without the interpreter.")] = None,
    pddl: Annotated[
        Path | None, Option(metavar="DIR", help="Write domain.pddl and problem.pddl there.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="For planning one goal.  [default: 10]")
    ] = None,
    version: Version = None,
    as_json: Json = False,
) -> None:
    """Interpret an instruction, plan, and run the plan in VirtualHome's simulator."""
    from embodiflow.ops import acting

    options: dict[str, Any] = {"scene": scene, "time_limit": time_limit}
    given = {name: value for name, value in options.items() if value is not None}
    outcome = acting.act(text, goal=goal, version=version, **given)
    show_result(as_json, outcome.to_json(), "acting.outcome", outcome)
    if pddl:
        acting.write_pddl(outcome, pddl)
