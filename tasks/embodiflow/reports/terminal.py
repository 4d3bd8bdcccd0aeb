"""Results as a person reads them in a terminal."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from embodiflow.goals.schema import Answer

Row = Mapping[str, Any]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(str(cell)) for cell in row))  # Users' text is never markup.
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(grid)


def versions(rows: Sequence[Row]) -> None:
    def cells(row: Row) -> tuple[object, ...]:
        metrics = row["metrics"]
        shown = [key for key in metrics if key.startswith("validation_") or key in row["headline"]]
        figures = "\n".join(f"{key} {metrics[key]:.4g}" for key in shown)
        return row["name"], row["version"], ", ".join(row["aliases"]), row["status"], figures

    if rows:
        table(("model", "version", "aliases", "status", "metrics"), map(cells, rows))
    else:
        print("No model is registered yet. Train them with: embodiflow run")


def outcome(rows: Sequence[Row]) -> None:
    """The end of a run."""
    if current := [row for row in rows if row["aliases"]]:
        versions(current)
    champions = (row for row in rows if "champion" in row["aliases"])
    if steps := [f"  embodiflow {row['command']}" for row in champions if row["command"]]:
        print("\nTry next:", *steps, "  embodiflow report", sep="\n")


def events(rows: Sequence[Row]) -> None:
    columns = ("time", "action", "version", "previous", "by", "reason")
    table(columns, ([row[key] or "" for key in columns] for row in rows))


def lineage(origin: Row) -> None:
    from ruamel.yaml import YAML

    stages = {name: stage["deps"] | stage["outs"] for name, stage in origin["stages"].items()}
    YAML().dump({**origin, "stages": stages, "code": f"{len(origin['code'])} modules"}, sys.stdout)


def differences(changes: Mapping[str, Sequence[Any]]) -> None:
    table(("what", "from", "to"), ((key, *pair) for key, pair in changes.items()))


def answers(rows: Sequence[Answer]) -> None:
    """A line for each goal on standard output. Reasons and details go to standard error."""
    for answer in rows:
        print("unsure" if answer.unsure else answer.goal, flush=True)
        if answer.why:
            print(f"  {answer.why}", file=sys.stderr)
    if len(rows) == 1:
        print(f"  confidence {answer.confidence:.2f}", file=sys.stderr)
        for goal, probability in [each for each in answer.alternatives if each.goal][:3]:
            print(f"  or ({probability:.2f}) {goal}", file=sys.stderr)


def score(found: Row) -> None:
    if rows := [(id, d["wrong"], d["missed"]) for id, d in found["differences"].items()]:
        table(("example", "wrong", "missed"), rows)
    print(
        f"\n{len(found['missing'])} answers are missing and {len(found['unreadable'])} unreadable"
    )
    print(", ".join(f"{key} {value:.2f}" for key, value in found.items() if key.endswith("_f1")))


def vectors(rows: Sequence[Sequence[float]]) -> None:
    for row in rows:
        print(" ".join(f"{value:.4f}" for value in row))


def episodes(rows: Sequence[Row]) -> None:
    for row in rows:
        result = "success" if row["success"] else "failure"
        why = f" (it stopped: {row['reason']})" if "reason" in row else ""
        print(f"seed {row['seed']}: {result} after {len(row['actions'])} steps{why}")
    print(f"{sum(row['success'] for row in rows)} of {len(rows)} succeeded")


def timings(rows: Sequence[Row]) -> None:
    def cells(row: Row) -> tuple[str, ...]:
        rates = (f"{row[side]:,.2f} {row['unit']}" for side in ("ours", "peer"))
        return row["name"], *rates, f"{row['ratio']:.1f}x", row["against"]

    table(("work", "embodiflow", "peer", "ratio", "the peer is"), map(cells, rows))


def rules(found: Row) -> None:
    table(("rule", "in force"), found.items())


def predictions(rows: Sequence[Any]) -> None:
    for row in rows:
        print(row if isinstance(row, str) else json.dumps(row, ensure_ascii=False))
