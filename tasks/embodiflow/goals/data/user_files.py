"""Users' files of examples: CSV, JSON or JSON Lines, as people and spreadsheets save them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Example, Goal, split_objects
from embodiflow.tables import read_rows, read_text

MAX_PROBLEMS = 10
FIELDS = {"instruction", "objects", "goal", "title", "family", "id"}


def read_examples(path: Path, need_goal: bool = True) -> list[Example]:
    """Every example in the file, or an error that names the bad rows."""
    examples, problems = [], []
    for where, row in read_rows(path, "instruction"):
        try:
            examples.append(example_from(row, need_goal))
        except EmbodiflowError as error:
            problems.append(f"{path}, {where}: {error}")
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"and {len(problems) - MAX_PROBLEMS} more"]
    if problems:
        raise EmbodiflowError("\n".join(problems))
    return examples


def read_instructions(path: Path) -> list[str]:
    """The lines of a `.txt` file, or the instructions of a file of examples."""
    if path.suffix.lower() == ".txt":
        return [line.strip() for line in read_text(path).split("\n") if line.strip()]
    return [example.instruction for example in read_examples(path, need_goal=False)]


def example_from(row: Any, need_goal: bool = True) -> Example:
    if isinstance(row, EmbodiflowError):
        raise row
    if not isinstance(row, Mapping):
        raise EmbodiflowError("an example has to be an object with an instruction")
    fields = {key.strip().lower(): value for key, value in row.items() if value not in (None, "")}
    if isinstance(fields.get("columns"), dict):  # As the workspace stores them.
        fields = fields.pop("columns") | fields
    texts = {}
    for key in ("instruction", "title", "family"):
        if not isinstance(value := fields.get(key, ""), str):
            raise EmbodiflowError(f"the {key} has to be text")
        texts[key] = " ".join(value.split())
    if need_goal and "goal" not in fields:
        raise EmbodiflowError("the goal is missing")
    goal = _goal(fields["goal"]) if need_goal else Goal()
    objects = _objects(fields.get("objects", []))
    columns = tuple((key, str(value)) for key, value in fields.items() if key and key not in FIELDS)
    example = Example(
        texts["instruction"],
        objects,
        goal,
        texts["title"],
        texts["family"],
        str(fields.get("id", "")),
        columns,
    )
    absent = {name for atom in goal for name in atom.objects} - set(example.objects)
    if objects and absent:
        raise EmbodiflowError(f"the goal names {min(absent)}, which is not among the objects")
    return example


def _goal(value: Any) -> Goal:
    value = _nested_json(value, "{")
    if isinstance(value, str):
        return Goal.parse(value)
    if isinstance(value, dict):
        return Goal.from_json({key.strip().lower(): atoms for key, atoms in value.items()})
    raise EmbodiflowError("the goal has to be text such as ON(lamp), or an object in EAI's form")


def _objects(value: Any) -> tuple[str, ...]:
    value = _nested_json(value, "[")
    if isinstance(value, str):
        return split_objects(value)
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return tuple(value)
    raise EmbodiflowError("the objects have to be a list of names")


def _nested_json(value: Any, opening: str) -> Any:
    """A table's cell can hold JSON."""
    if not (isinstance(value, str) and value.lstrip().startswith(opening)):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise EmbodiflowError(f"{value!r:.60} starts like JSON, but is not valid JSON") from None
