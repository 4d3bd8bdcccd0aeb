"""The text of a request for approval, in Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from embodiflow.evidence import Comparison, Evidence, Pair, Results, score
from embodiflow.reports.cards import label
from embodiflow.reports.markdown import table, text

SHOWN = 5


def request_text(
    name: str,
    number: int,
    reason: str,
    evidence: Evidence,
    changed: Mapping[str, Sequence[Any]],
    link: str,
) -> str:
    """`changed` has the parts of the lineage that differ from the champion's."""
    parts = [f"**The gate found:** {text(reason, 1500)}.", _scores(number, evidence)]
    if evidence.rivals and not evidence.rivals[0].unlike:
        parts += _differences(evidence.rivals[0].everything)
    if changed:
        parts += ["### What changed", table(("what", "from", "to"), changed_rows(changed))]
    parts.append(
        f"[Open version {number} in MLflow]({link})"
        if link
        else f"Where it came from: `embodiflow lineage {name}/{number}`"
    )
    return "\n\n".join(parts)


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


def _scores(number: int, evidence: Evidence) -> str:
    def row(who: str, results: Results) -> tuple[object, ...]:
        value, low, high, examples = score(results)
        return who, f"{value:.1f}", f"{low:.1f} to {high:.1f}", examples

    compared = [rival for rival in evidence.rivals if rival.held_out.pairs]
    own = compared[0].held_out.new if compared else evidence.held_out
    rows = [row(f"version {number}, the challenger", own)]
    rows += [row(f"version {r.version}, {r.role}", r.held_out.old) for r in compared]
    metric = f"{text(label(evidence.metric))}, out of 100"
    return table(("", metric, "95% interval", "validation examples"), rows)


def _differences(both: Comparison) -> Iterator[str]:
    if worst := list(both.slices().items())[:SHOWN]:
        rows = (
            (
                f"{column}: {value}",
                len(part.pairs),
                *(f"{score(s).value:.1f}" for s in (part.old, part.new)),
            )
            for (column, value), part in worst
        )
        yield from (
            "### The worst slices",
            table(("slice", "examples", "champion", "challenger"), rows),
        )
    for what, pairs in (("broken", both.broken()), ("fixed", both.fixed())):
        yield f"### Examples {what}: {len(pairs)} of {len(both.pairs)}"
        if pairs:
            yield table(
                ("example", "expected", "champion", "challenger"), map(_example, pairs[:SHOWN])
            )


def _example(pair: Pair) -> tuple[str, ...]:
    new, old = pair
    return (
        new.question or new.id,
        new.expected,
        *(f"{r.answer} ({r.score:.0f})" for r in (old, new)),
    )
