"""The commands that put a model in service, and learn from what it is asked."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

app = Typer()


@app.command()
def serve(
    name: str,
    port: int = 5001,
    host: Annotated[str, Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    token_file: Annotated[
        Path | None, Option(help="Holds the token.  [default: $EMBODIFLOW_TOKEN]")
    ] = None,
    timeout: Annotated[float, Option(help="Seconds that a request may take.")] = 600,
    log: Annotated[bool, Option("--log", help="Keep requests and their answers.")] = False,
    log_days: Annotated[float, Option(help="How long --log keeps them.")] = 30,
) -> None:
    """Answer HTTP requests with a model's champion."""
    from embodiflow.ops import serving

    serving.serve(
        name, port, host=host, token_file=token_file, timeout=timeout, log=log, log_days=log_days
    )


@app.command()
def review(
    model: Annotated[str, Option(help="The registered interpreter.")] = "goal-interpreter",
    port: int = 5002,
) -> None:
    """Open a page on which logged requests become examples."""
    from embodiflow.ops.review import review

    review(model, port)
