"""The command line: wiring only. Each command imports what it needs when it runs."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from embodiflow.errors import EmbodiflowError
from embodiflow.startup import begin_command

_STYLE: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
app = typer.Typer(
    help="Keep an embodied agent's language-driven models trained.",
    add_completion=False,
    pretty_exceptions_enable=False,
    **_STYLE,
)
data = typer.Typer(help="Check and add your own examples.", **_STYLE)
app.add_typer(data, name="data")

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Version = Annotated[str | None, Option(help="A version number or alias.  [default: champion]")]
Reason = Annotated[str, Option(help="Why, for the history.")]


def _print(as_json: bool, value: Any, view: str, *shown: Any) -> None:
    """`value` as JSON, or else through that function of `reports.terminal`."""
    if as_json:
        print(json.dumps(value, ensure_ascii=False))
    else:
        from embodiflow.reports import terminal

        getattr(terminal, view)(*shown or [value])


@app.command()
def init(
    folder: Path, profile: Annotated[str, Option(help="smoke, quick or paper.")] = "quick"
) -> None:
    """Make a workspace."""
    from embodiflow.ops import workspace

    workspace.init(folder, profile)
    print(
        f"Made a {profile} workspace in {folder}. Go there and type: embodiflow run",
        file=sys.stderr,
    )


@app.command()
def run(
    targets: Annotated[
        list[str] | None, Argument(help="goals, policy, encoder, follower or a study.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a parameter for this run."),
    ] = None,
) -> None:
    """Run the DAGs once, with no servers."""
    from embodiflow.ops import local, registry
    from embodiflow.reports import terminal

    local.run(targets or (), settings or ())
    terminal.outcome([asdict(version) for version in registry.models()])


@app.command()
def up(airflow_port: int = 8080, mlflow_port: int = 5000) -> None:
    """Serve Airflow and MLflow on loopback, with the schedules on."""
    from embodiflow.ops import services

    services.up(airflow_port, mlflow_port)


@app.command()
def models(as_json: Json = False) -> None:
    """List every registered version."""
    from embodiflow.ops import registry

    _print(as_json, [asdict(version) for version in registry.models()], "versions")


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
    print(f"{name}/{version} is the champion.")


@app.command()
def rollback(name: str, reason: Reason = "") -> None:
    """Go back to the previous champion."""
    from embodiflow.ops import promotion

    print(f"{name}/{promotion.rollback(name, reason).version} is the champion again.")


@app.command()
def history(name: str, as_json: Json = False) -> None:
    """Show who moved a champion, when and why."""
    from embodiflow.ops import promotion

    _print(as_json, [asdict(event) for event in promotion.history(name)], "events")


@app.command()
def lineage(
    reference: Annotated[str, Argument(metavar="NAME[@ALIAS|/VERSION]")],
    other: Annotated[str | None, Argument(help="Show what differs in this version.")] = None,
    as_json: Json = False,
) -> None:
    """Show where a version came from."""
    from embodiflow.ops import lineage

    if other:
        _print(as_json, lineage.differences(reference, other), "differences")
    else:
        _print(as_json, lineage.lineage(reference), "lineage")


@app.command()
def restore(reference: Annotated[str, Argument(metavar="NAME/VERSION")], folder: Path) -> None:
    """Bring back the workspace that made a version, data included."""
    from embodiflow.ops import lineage

    print(f"Restored to {lineage.restore(reference, folder).root}")


@app.command()
def clean(
    yes: Annotated[bool, Option("--yes", help="Delete. Without it, only count.")] = False,
    remote: Annotated[bool, Option("--remote", help="Clean the DVC remote too.")] = False,
    days: Annotated[float, Option(min=0, help="Keep whatever is younger than this.")] = 7,
) -> None:
    """Delete data that no registered version, commit or current result needs."""
    from embodiflow.ops import cleanup

    found = cleanup.clean(delete=yes, remote=remote, days=days)
    size = f"{found.files} files, {found.bytes / 2**20:.1f} MB"
    print(f"Deleted {size}." if yes else f"Nothing needs {size}. Delete them with --yes.")


@data.command()
def check(file: Path, as_json: Json = False) -> None:
    """Read a CSV, JSON or JSON Lines file of examples, and change nothing."""
    from embodiflow.ops import examples

    found = examples.check_examples(file)
    for first, second in examples.conflicts(found):
        pair = (f"{example.instruction!r} is {example.goal}" for example in (first, second))
        print("Nearly the same, with different goals:", *pair, sep="\n  ", file=sys.stderr)
    _print(as_json, [example.to_json() for example in found], "examples", found)


@data.command()
def add(file: Path, as_json: Json = False) -> None:
    """Add a file's examples to the workspace. The next run trains on them."""
    from embodiflow.ops import examples

    new = examples.add_examples(file)
    print(f"Added {len(new)} new examples.", file=sys.stderr)
    _print(as_json, [example.to_json() for example in new], "examples", new)


@app.command()
def interpret(
    text: Annotated[str | None, Argument()] = None,
    objects: Annotated[str, Option(metavar="A,B", help="The objects in the scene.")] = "",
    file: Annotated[Path | None, Option("--input", help="A file of instructions.")] = None,
    version: Version = None,
    as_json: Json = False,
) -> None:
    """Turn instructions into goals."""
    from embodiflow.goals.data.user_files import read_examples
    from embodiflow.goals.schema import Example, split_objects
    from embodiflow.ops import inference

    if file and text is None and not objects:
        examples = read_examples(file, need_goal=False)
    elif text is not None and not file:
        examples = [Example(text, split_objects(objects))]
    else:
        raise EmbodiflowError("give either TEXT, with or without --objects, or --input FILE")
    answers = inference.interpret(examples, version)
    _print(as_json, [answer.to_json() for answer in answers], "answers", answers)


@app.command()
def score(file: Path, as_json: Json = False) -> None:
    """Score a file of answers to the EAI benchmark."""
    from embodiflow.ops import scoring

    found = scoring.score(file)
    differences = {
        id: {"wrong": str(difference.wrong), "missed": str(difference.missed)}
        for id, difference in found.differences.items()
        if difference.wrong or difference.missed
    }
    counts = {"missing": found.missing, "unreadable": found.unreadable}
    _print(as_json, {**found.f1, **counts, "differences": differences}, "score")


@app.command()
def embed(
    texts: Annotated[list[str] | None, Argument()] = None,
    file: Annotated[Path | None, Option("--input", help="A text a line, or examples.")] = None,
    version: Version = None,
    as_json: Json = False,
) -> None:
    """Turn instructions into vectors."""
    from embodiflow.goals.data.user_files import read_instructions
    from embodiflow.ops import inference

    if bool(texts) == bool(file):
        raise EmbodiflowError("give either texts or --input FILE")
    vectors = inference.embed(read_instructions(file) if file else texts or [], version)
    _print(as_json, vectors.astype(float).round(6).tolist(), "vectors")


@app.command()
def play(
    env_id: str,
    seeds: Annotated[str, Option(metavar="A:B", help="Reset seeds from A to B-1.")] = "0:1",
    oracle: Annotated[bool, Option("--oracle", help="Let A* play.")] = False,
    say: Annotated[str | None, Option(help="Word a BabyAI mission yourself.")] = None,
    show: Annotated[bool, Option("--show", help="Draw each step in the terminal.")] = False,
    gif: Annotated[Path | None, Option(help="Save the first episode as an animation.")] = None,
    version: Version = None,
    as_json: Json = False,
) -> None:
    """Play MiniGrid episodes with the policy, or BabyAI ones with the follower."""
    from embodiflow.grid.episodes import parse_seeds
    from embodiflow.ops import inference
    from embodiflow.reports import replay

    rows: list[dict[str, Any]] = []
    for episode in inference.play(env_id, parse_seeds(seeds), oracle, say, version):
        if gif and not rows:
            gif.write_bytes(replay.as_gif(env_id, episode))
        if show:
            print(replay.as_text(env_id, episode), file=sys.stderr if as_json else sys.stdout)
        rows.append({"seed": episode.seed, "success": episode.success, "actions": episode.actions})
    _print(as_json, rows, "episodes")


@app.command()
def serve(name: str, port: int = 5001) -> None:
    """Answer HTTP requests on loopback with a model's champion."""
    from embodiflow.ops import serving

    serving.serve(name, port)


@app.command()
def report(
    out: Annotated[Path, Option(help="The page to write.")] = Path("build/report.html"),
) -> None:
    """Write an HTML page about the champions."""
    from embodiflow.ops.report import report

    print(report(out))


@app.command()
def bench(
    rows: Annotated[
        list[str] | None, Argument(help="sft, pools, core, guidance, oracle or embed.")
    ] = None,
    offline: Annotated[bool, Option("--offline", help="Use random weights.")] = False,
    backbone: Annotated[str, Option(help="Another language model.")] = "",
    as_json: Json = False,
) -> None:
    """Time each hot loop beside its peer."""
    from embodiflow.bench import suite

    _print(as_json, [asdict(row) for row in suite.bench(rows or (), offline, backbone)], "timings")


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
