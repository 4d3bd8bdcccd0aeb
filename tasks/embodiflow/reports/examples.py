"""Examples and changes to them, in a terminal. Remarks go to standard error, and are few."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from embodiflow.goals.data.changes import Change
from embodiflow.goals.schema import SCENE_COLUMN, Example
from embodiflow.learning.splits import SPLITS
from embodiflow.reports.terminal import table

SHOWN, REMARKS = 20, 5


def as_json(examples: Iterable[Example]) -> list[dict[str, Any]]:
    return [example.to_json() | {"split": example.split} for example in examples]


def sample(examples: Sequence[Example]) -> None:
    if examples:
        cells = ((e.instruction, ", ".join(e.objects), e.goal, _place(e)) for e in examples[:SHOWN])
        table(("instruction", "objects", "goal", "split"), cells)
    if len(examples) > SHOWN:
        print(f"and {len(examples) - SHOWN:,} more")


def listing(examples: Sequence[Example]) -> None:
    """Every example, on one line with tabs between its cells, for `grep` and `cut`."""
    if not examples:
        _remark("The workspace has no examples of its own. Add some: embodiflow data add FILE")
        return
    print("instruction", "objects", "goal", "split", "pin", "id", sep="\t")
    for e in examples:
        pin = "yes" if e.pinned else ""
        print(e.instruction, ", ".join(e.objects), e.goal, e.split, pin, e.id, sep="\t")
    _remark(f"{len(examples):,} in all: {_by_split(examples)}.")


def changes(found: Sequence[Change], opening: str) -> None:
    kinds = Counter(change.kind for change in found)
    counts = (f"{kinds[kind]:,} {kind}" for kind in ("new", "corrected", "updated", "unchanged"))
    made = [change.example for change in found if change.kind != "unchanged"]
    _remark(f"{opening}: {', '.join(counts)}." + f" Splits: {_by_split(made)}." * bool(made))
    corrections = (
        f"{example.instruction!r:.80}: {' or '.join(map(str, old))} -> {example.goal}"
        for _, example, old in found
        if old
    )
    _some("Corrections, which always train", corrections, kinds["corrected"])


def columns(examples: Sequence[Example]) -> None:
    """So that a misspelt `objects` is seen."""
    names = {name for example in examples for name, _ in example.columns} - {SCENE_COLUMN}
    _some("Other columns, which are kept but which no model reads", sorted(names), len(names))


def contradictions(pairs: Sequence[tuple[str, str]], rows: Mapping[str, Example]) -> None:
    lines = (" but ".join(_described(where, rows[where]) for where in pair) for pair in pairs)
    _some("One instruction and scene with two goals, of which the later counts", lines, len(pairs))


def conflicts(pairs: Sequence[tuple[Example, Example]], rows: Mapping[str, Example]) -> None:
    places = {id(example): where for where, example in rows.items()}
    lines = (" but ".join(_described(places[id(e)], e) for e in pair) for pair in pairs)
    _some("Nearly the same, with different goals", lines, len(pairs))


def removal(removed: Sequence[Example], not_found: Sequence[str]) -> None:
    _remark(f"Removed {len(removed):,}" + f": {_by_split(removed)}" * bool(removed) + ".")
    heading = "Rows that match none of your examples by instruction and objects, or by id"
    _some(heading, not_found, len(not_found))


def _place(example: Example) -> str:
    return " ".join(filter(None, (example.split, "pinned" * example.pinned)))


def _described(where: str, example: Example) -> str:
    return f"{where}: {example.instruction!r:.80} is {example.goal}"


def _by_split(examples: Sequence[Example]) -> str:
    counts = Counter(example.split for example in examples)
    parts = [f"{counts[split]:,} {split}" for split in SPLITS]
    if counts[""]:
        parts.append(f"{counts['']:,} unused, since another split has their wording")
    if pinned := sum(example.pinned for example in examples):
        parts.append(f"{pinned:,} of them pinned")
    return ", ".join(parts)


def _some(heading: str, lines: Iterable[str], count: int) -> None:
    if count:
        more = [f"and {count - REMARKS:,} more"] * (count > REMARKS)
        _remark("\n  ".join([f"{heading} ({count:,}):", *islice(lines, REMARKS), *more]))


def _remark(text: str) -> None:
    print(text, file=sys.stderr)
