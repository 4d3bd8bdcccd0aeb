"""The gate's evidence as tables, for the request for approval and for the report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from embodiflow.evidence import Comparison, Evidence, Pair, Results, mean, mistakes, score, slices
from embodiflow.kind import Result
from embodiflow.reports.cards import label

SHOWN = 5


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    wordy: bool = False  # Its cells are sentences, which a narrow page stacks.


def challenge(
    number: int, evidence: Evidence | None, changed: Mapping[str, Sequence[Any]]
) -> Iterator[Table]:
    """A challenger beside the champion. `changed` has the parts of their lineage that differ."""
    if evidence and not evidence.broken:
        yield _scores(number, evidence)
        if evidence.rivals and (parts := evidence.rivals[0].held_out.further()):
            rows = [_beside(label(name), part) for name, part in parts.items()]
            yield Table("Further scores", ("score", "examples", "champion", "challenger"), rows)
        if evidence.rivals and not evidence.rivals[0].unlike:
            yield from _differences(evidence.rivals[0].everything)
    if changes := changed_rows(changed):
        yield Table("What changed", ("what", "from", "to"), changes, wordy=True)


def weaknesses(results: Results, metric: str) -> Iterator[Table]:
    """Where one version does worst."""
    parts = {key: [results[place] for place in places] for key, places in slices(results).items()}
    flawed = {key: p for key, p in parts.items() if mistakes(p) and len(p) < len(results)}
    if worst := sorted(flawed.items(), key=lambda item: (mean(item[1]), -len(item[1])))[:SHOWN]:
        rows = [(": ".join(key), f"{mean(p):.1f}", len(mistakes(p)), len(p)) for key, p in worst]
        yield Table("The worst slices", ("slice", _unit(metric), "mistakes", "examples"), rows)
    wrong = mistakes(results)
    yield Table(
        f"Mistakes on validation: {len(wrong)} of {len(results)} examples",
        ("example", "expected", "answer"),
        [(r.question or r.id, r.expected, _answer(r)) for r in wrong[:SHOWN]],
        wordy=True,
    )


def listed_errors(stage: str, errors: Sequence[Mapping[str, object]]) -> Table:
    """The rows of a stage's errors.json, which has the worst first."""
    header = list(errors[0])[:SHOWN]
    rows = [[error.get(column) for column in header] for error in errors[:SHOWN]]
    return Table(f"Errors that the stage {stage} listed: {len(errors)}", header, rows, wordy=True)


def changed_rows(changed: Mapping[str, Sequence[Any]], most: int = 12) -> list[Sequence[object]]:
    """Settings and packages with their values. Data and code are only named."""
    rows: list[Sequence[object]] = [
        (key.removeprefix("params."), *pair)
        for key, pair in changed.items()
        if key.startswith(("params.", "packages.", "base_model.", "device", "precision"))
    ]
    read = {key.partition(".deps.")[2]: None for key in changed if ".deps." in key}
    files = [path for path in read if not path.startswith("build/code/")]
    modules = [key.removeprefix("code.") for key in changed if key.startswith("code.")]
    rest = [("other settings", "", f"{len(rows) - most} differ")] if len(rows) > most else []
    named = [(what, "", ", ".join(names)) for what, names in (("data", files), ("code", modules))]
    return [*rows[:most], *rest, *(row for row in named if row[-1])]


def _unit(metric: str) -> str:
    return f"{label(metric)}, out of 100"


def _with_interval(results: Results) -> tuple[str, str]:
    value, low, high, _ = score(results)
    return f"{value:.1f}", f"{low:.1f} to {high:.1f}"


def _scores(number: int, evidence: Evidence) -> Table:
    compared = [rival for rival in evidence.rivals if rival.held_out.pairs]
    own = compared[0].held_out.new if compared else evidence.held_out
    sides = {f"version {number}, the challenger": own}
    sides |= {f"version {rival.version}, {rival.role}": rival.held_out.old for rival in compared}
    rows = [(who, *_with_interval(results), len(results)) for who, results in sides.items()]
    return Table("", ("", _unit(evidence.metric), "95% interval", "validation examples"), rows)


def _differences(both: Comparison) -> Iterator[Table]:
    if worst := list(both.slices().items())[:SHOWN]:
        rows = [_beside(": ".join(key), part) for key, part in worst]
        yield Table("The worst slices", ("slice", "examples", "champion", "challenger"), rows)
    for what, pairs in (("broken", both.broken()), ("fixed", both.fixed())):
        yield Table(
            f"Examples {what}: {len(pairs)} of {len(both.pairs)}",
            ("example", "expected", "champion", "challenger"),
            list(map(_example, pairs[:SHOWN])),
            wordy=True,
        )


def _beside(name: str, both: Comparison) -> tuple[object, ...]:
    return name, len(both.pairs), f"{mean(both.old):.1f}", f"{mean(both.new):.1f}"


def _example(pair: Pair) -> tuple[str, ...]:
    new, old = pair
    return new.question or new.id, new.expected, _answer(old), _answer(new)


def _answer(result: Result) -> str:
    return f"{result.answer} ({result.score:.0f})"
