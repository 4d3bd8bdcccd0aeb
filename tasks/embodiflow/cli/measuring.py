"""Commands that measure."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from embodiflow.cli.common import Json, show_result

app = Typer()


@app.command()
def evaluate(
    file: Path,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="NAME[@ALIAS|/VERSION]", help="Repeat it to compare versions."),
    ] = None,
    by: Annotated[str, Option(metavar="COLUMN", help="Score each of its values too.")] = "",
    as_json: Json = False,
) -> None:
    """Score registered versions on your own labelled file."""
    from embodiflow.ops import evaluation

    found = evaluation.evaluate(file, models or (), by)
    show_result(as_json, [each.to_json() for each in found], "evaluation.scores")


@app.command()
def score(file: Path, as_json: Json = False) -> None:
    """Score a file of answers to the EAI benchmark."""
    from embodiflow.ops import scoring

    found = scoring.score(file)
    differences = {
        id: {"wrong": str(difference.wrong or ""), "missed": str(difference.missed or "")}
        for id, difference in found.differences.items()
        if difference.wrong or difference.missed
    }
    counts = {"missing": found.missing, "unreadable": found.unreadable}
    show_result(as_json, {**found.f1, **counts, "differences": differences}, "score")


@app.command()
def report(
    out: Annotated[Path, Option(help="The page to write.")] = Path("build/report.html"),
) -> None:
    """Write an HTML page on each model: its scores, its mistakes, and who has to act."""
    from embodiflow.ops.report import report

    print(report(out))


@app.command()
def bench(
    rows: Annotated[
        list[str] | None,
        Argument(help="sft, pools, core, guidance, oracle, embed, bert or export."),
    ] = None,
    offline: Annotated[bool, Option("--offline", help="Use random weights.")] = False,
    backbone: Annotated[str, Option(help="Another language model.")] = "",
    build: Annotated[
        Path | None, Option(metavar="DIR", help="Time the trained models in this build folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Time each hot loop beside its peer."""
    from embodiflow.bench import suite

    found = suite.bench(rows or (), offline, backbone, build)
    show_result(as_json, [asdict(row) for row in found], "timings")
