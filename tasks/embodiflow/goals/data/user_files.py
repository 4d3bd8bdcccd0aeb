"""Users' files of examples. What is accepted here, every stage can work with."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.cells import as_goal, as_label, as_objects, as_split, as_text, as_truth
from embodiflow.goals.data.split import wording
from embodiflow.goals.names import whole_characters
from embodiflow.goals.schema import EXCLUSIVE, NO_GOAL, Example
from embodiflow.tables import Rows, read_rows, read_text

MAX_PROBLEMS = 10
MAX_GOAL_BYTES = 1000  # A tokenizer makes at most one token of a byte.
MAX_LABEL = 200
FIELDS = frozenset("instruction objects goal title family id split pin pinned".split())
# Keys that slip in unseen, such as backspace. NUL and escape mean that the rest is garbled too.
_STRAY = re.compile(r"[\x01-\x08\x0e-\x1a\x7f]")
# A goal in a cell of its own and then a new line, which a stray quote makes part of a CSV's cell.
_SWALLOWED = re.compile(r"[,;\t|] *(?:[A-Z_]+\([^()\n]+\)|NONE)[^\n]{0,500}\n")


def read_examples(path: Path, need_goal: bool = True) -> list[Example]:
    """Every example in the file, or an error that names the bad rows."""
    return list(read_placed(path, need_goal).values())


def read_placed(path: Path, need_goal: bool = True) -> dict[str, Example]:
    """The same examples by their place in the file, such as "line 3"."""
    return _converted(path, read_rows(path, "instruction"), lambda r: example_from(r, need_goal))


def read_stored(path: Path) -> list[Example]:
    """A workspace's own file, which has no limits: it was accepted once, and has to open."""
    rows = read_rows(path, "instruction", limited=False)
    return list(_converted(path, rows, lambda row: _labelled(row, strict=False)).values())


def read_instructions(path: Path) -> list[str]:
    """The lines of a `.txt` file, or the instructions of a file of examples."""
    if path.suffix.lower() == ".txt":
        return [line.strip() for line in read_text(path).split("\n") if line.strip()]
    rows = read_rows(path, "instruction")
    return list(_converted(path, rows, lambda row: _instruction(_cells(row))).values())


def read_references(path: Path) -> dict[str, Example | str]:
    """What each row points at: an instruction in its scene, or without an instruction an id."""

    def reference(row: Any) -> Example | str:
        cells = _cells(row)
        return (
            _text(cells, "id") if cells.keys() & {"id", "instruction"} == {"id"} else _asked(cells)
        )

    return _converted(path, read_rows(path, ("instruction", "id")), reference)


def example_from(row: Any, need_goal: bool = True) -> Example:
    """A row as an example. Without `need_goal` it is a request, and its labels are not read."""
    return checked(_labelled(row, strict=True)) if need_goal else _asked(_cells(row))


def checked(example: Example) -> Example:
    """The example, if it is fit to learn from."""
    if not wording(example.instruction):
        raise EmbodiflowError(f"the instruction {example.instruction!r:.60} has no words")
    texts = (example.instruction, example.title, example.family, example.id)
    if control := re.search(r"[\0\x1b]", "".join(texts)):
        raise EmbodiflowError(f"the text holds the control character {control[0]!r}; delete it")
    if max(len(example.family), len(example.id)) > MAX_LABEL:
        raise EmbodiflowError(f"a family or an id may have up to {MAX_LABEL} characters")
    if (size := len(str(example.goal).encode())) > MAX_GOAL_BYTES:
        raise EmbodiflowError(
            f"the goal has {size} bytes; the limit is {MAX_GOAL_BYTES}. Divide the task."
        )
    if absent := example.absent(example.goal):
        raise EmbodiflowError(f"the goal names {absent[0]}, which is not among the objects")
    for one, other in combinations(example.goal.as_answer(), 2):
        states = {one.predicate.lower(), other.predicate.lower()}
        if (
            one.kind == "node"
            and one.objects == other.objects
            and any(map(states.issubset, EXCLUSIVE))
        ):
            raise EmbodiflowError(
                f"{one} and {other} cannot both hold; a goal says only how things end up"
            )
    return example


def _converted[T](path: Path, rows: Rows, convert: Callable[[Any], T]) -> dict[str, T]:
    found, problems = {}, []
    for where, row in rows:
        try:
            found[where] = convert(row)
        except EmbodiflowError as error:
            problems.append(f"{path}, {where}: {error}")
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"and {len(problems) - MAX_PROBLEMS} more"]
    if problems:
        raise EmbodiflowError("\n".join(problems))
    return found


def _cells(row: Any) -> dict[str, Any]:
    """The cells that are filled in. The user's own columns keep the case of their names."""
    if isinstance(row, EmbodiflowError):
        raise row
    if not isinstance(row, Mapping):
        raise EmbodiflowError("an example has to be an object with an instruction")
    cells = {}
    for key, value in row.items():
        if value is not None and not (isinstance(value, str) and not value.strip()):
            column = field if (field := key.strip().lower()) in FIELDS else key
            if column in cells:
                raise EmbodiflowError(f"there are two columns called {column}")
            cells[column] = value
    return cells


def _asked(cells: Mapping[str, Any]) -> Example:
    objects = as_objects(cells.get("objects", ()))
    title, family, id = (_text(cells, column) for column in ("title", "family", "id"))
    return Example(_instruction(cells), objects, title=title, family=as_label(family), id=id)


def _labelled(row: Any, strict: bool) -> Example:
    cells = _cells(row)
    if strict and _SWALLOWED.search(str(cells.get("instruction"))):
        raise EmbodiflowError("the instruction runs on over other rows; check its quotation marks")
    request = _asked(cells)
    if "goal" not in cells:
        raise EmbodiflowError(f"the goal is missing; for doing nothing, write {NO_GOAL}")
    # `Example.to_json` writes these two. With other values they are columns like any other.
    corrected = cells.get("corrected") is True and cells.pop("corrected")
    if isinstance(cells.get("columns"), dict):
        cells = cells.pop("columns") | cells
    return replace(
        request,
        goal=as_goal(cells["goal"], strict),
        columns=tuple((key, as_text(cell)) for key, cell in cells.items() if key not in FIELDS),
        pinned=as_truth(cells.get("pin", cells.get("pinned", "")), "pin"),
        split=as_split(cells.get("split", "")),
        corrected=corrected,
    )


def _instruction(cells: Mapping[str, Any]) -> str:
    if not isinstance(cells.get("instruction"), str):
        problem = "has to be text" if "instruction" in cells else "is empty"
        raise EmbodiflowError(f"the instruction {problem}")
    return whole_characters(_text(cells, "instruction"))


def _text(cells: Mapping[str, Any], column: str) -> str:
    if isinstance(value := cells.get(column, ""), list | dict) and column != "id":
        raise EmbodiflowError(f"the {column} has to be text")
    return " ".join(_STRAY.sub("", as_text(value)).split())
