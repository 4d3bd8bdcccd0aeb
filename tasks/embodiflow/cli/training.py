"""Commands that train."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer()


@app.command()
def run(
    targets: Annotated[
        list[str] | None,
        Argument(help="DAGs of dvc.yaml or studies. By default, all but the studies."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a parameter for this run."),
    ] = None,
    afresh: Annotated[
        bool, Option("--afresh", help="Train from the start, and not on from the champion.")
    ] = False,
) -> None:
    """Run the DAGs once, with no servers."""
    from embodiflow.ops import local, registry
    from embodiflow.reports import terminal

    local.run(targets or (), settings or (), afresh=afresh)
    terminal.outcome([asdict(version) for version in registry.models()])


@app.command()
def up(airflow_port: int = 8080, mlflow_port: int = 5000) -> None:
    """Serve Airflow and MLflow on loopback, with the schedules on."""
    from embodiflow.ops import services

    services.up(airflow_port, mlflow_port)
