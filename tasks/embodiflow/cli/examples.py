"""Commands about a workspace's own examples."""

import sys
from pathlib import Path

from typer import Typer

from embodiflow.cli.common import STYLE, Json, show_result

app = Typer(help="Check and add your own examples.", **STYLE)


@app.command()
def check(file: Path, as_json: Json = False) -> None:
    """Read a CSV, JSON or JSON Lines file of examples, and change nothing."""
    from embodiflow.ops import examples

    found = examples.check_examples(file)
    for first, second in examples.conflicts(found):
        pair = (f"{example.instruction!r} is {example.goal}" for example in (first, second))
        print("Nearly the same, with different goals:", *pair, sep="\n  ", file=sys.stderr)
    show_result(as_json, [example.to_json() for example in found], "examples", found)


@app.command()
def add(file: Path, as_json: Json = False) -> None:
    """Add a file's examples to the workspace. The next run trains on them."""
    from embodiflow.ops import examples

    new = examples.add_examples(file)
    print(f"Added {len(new)} new examples.", file=sys.stderr)
    show_result(as_json, [example.to_json() for example in new], "examples", new)
