"""Commands about a workspace's own examples."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

from embodiflow.cli.common import STYLE, Json, show_result
from embodiflow.errors import EmbodiflowError

app = Typer(help="Check, add, correct and remove your own examples.", **STYLE)

Split = Annotated[
    Literal["train", "validation", "test"] | None,
    Option(help="Where the examples go.  [default: a hash decides]"),
]
Pin = Annotated[bool, Option("--pin", help="Every future champion has to get them right.")]


@app.command()
def check(file: Path, as_json: Json = False) -> None:
    """Read a CSV, XLSX, JSON or Parquet file of examples, and change nothing."""
    from embodiflow.ops import examples
    from embodiflow.reports import examples as views

    rows = examples.read_file(file)
    found = list(rows.values())
    views.columns(found)
    views.conflicts(examples.conflicts(found), rows)
    with suppress(EmbodiflowError):  # A file can be checked outside a workspace.
        views.changes(examples.add(found, dry_run=True), "Adding them would give")
    show_result(as_json, [example.to_json() for example in found], "examples.sample", found)


@app.command()
def add(file: Path, split: Split = None, pin: Pin = False, as_json: Json = False) -> None:
    """Add a file's examples to the workspace, or correct them. The next run trains on them."""
    from embodiflow.goals.data.changes import contradictions
    from embodiflow.ops import examples
    from embodiflow.reports import examples as views

    rows = examples.read_file(file)
    changes = examples.add(list(rows.values()), split=split or "", pin=pin)
    views.columns(list(rows.values()))
    views.contradictions(contradictions(rows), rows)
    views.changes(changes, "Added")
    made = [change.example for change in changes if change.kind != "unchanged"]
    show_result(as_json, views.as_json(made), "examples.sample", made)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Show the workspace's own examples, and the split of each."""
    from embodiflow.ops import examples
    from embodiflow.reports import examples as views

    found = examples.list_examples()
    show_result(as_json, views.as_json(found), "examples.listing", found)


@app.command()
def remove(file: Path, as_json: Json = False) -> None:
    """Take out the examples that a file names, by instruction and objects or by id."""
    from embodiflow.goals.data.user_files import read_references
    from embodiflow.ops import examples
    from embodiflow.reports import examples as views

    removed, not_found = examples.remove(read_references(file))
    views.removal(removed, not_found)
    show_result(as_json, views.as_json(removed), "examples.sample", removed)
