"""Users' files of examples: CSV, JSON or JSON Lines, as people and spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Example, Goal, split_objects

MAX_BYTES = 100 * 2**20
MAX_PROBLEMS = 10

Rows = Iterator[tuple[str, Any]]  # Where each row is, and its value or the reason it has none.


def read_text(path: Path) -> str:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise EmbodiflowError(f"{path} has {size >> 20} MB; the limit is {MAX_BYTES >> 20} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 without a BOM decodes, but is full of these.
        raise EmbodiflowError(
            f'{path} is not in the UTF-8 encoding. Save it as UTF-8 ("CSV UTF-8").'
        )
    return text


def read_examples(path: Path, need_goal: bool = True) -> list[Example]:
    """Every example in the file, or an error that names the bad rows."""
    examples, problems = [], []
    for where, row in _rows(path, read_text(path)):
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
    texts = {}
    for key in ("instruction", "title", "family"):
        if not isinstance(value := fields.get(key, ""), str):
            raise EmbodiflowError(f"the {key} has to be text")
        texts[key] = " ".join(value.split())
    if need_goal and "goal" not in fields:
        raise EmbodiflowError("the goal is missing")
    goal = _goal(fields["goal"]) if need_goal else Goal()
    objects = _objects(fields.get("objects", []))
    example = Example(objects=objects, goal=goal, id=str(fields.get("id", "")), **texts)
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


def _rows(path: Path, text: str) -> Rows:
    if not text.strip():
        return iter(())
    if path.suffix.lower() not in (".json", ".jsonl", ".ndjson"):
        return _table_rows(path, text)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise EmbodiflowError(f"{path} is not valid JSON: {error}") from None
        return _json_lines(text)
    items = whole if isinstance(whole, list) else [whole]
    return ((f"example {number}", item) for number, item in enumerate(items, 1))


def _json_lines(text: str) -> Rows:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", json.loads(line)
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "nested too deeply")
                yield f"line {number}", EmbodiflowError(f"not valid JSON ({reason})")


def _table_rows(path: Path, text: str) -> Rows:
    # The header is the first line with a cell called "instruction", which also shows the delimiter.
    cell = r'(?im)^(?:.*?([,;\t|]))?? *"? *instruction *"? *(?:([,;\t|]).*)?$'
    if not (header := re.search(cell, text[: 2**16])):
        raise EmbodiflowError(f"{path} has no header line with a column called instruction")
    above = text.count("\n", 0, header.start())
    delimiter = header[2] or header[1] or "\x1f"
    lines = io.StringIO(text[header.start() :])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        columns = [name.strip().lower() for name in next(reader)]
        if twice := [name for name in columns if name and columns.count(name) > 1]:
            raise EmbodiflowError(f"{path}, line {line}: there are two columns called {twice[0]}")
        line += 1
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(columns) :]):
                advice = f"put quotes around text that contains {delimiter!r}"
                yield f"line {line}", EmbodiflowError(f"more cells than columns: {advice}")
            elif any(cells) and [cell.lower() for cell in cells] != columns:
                yield f"line {line}", dict(zip(columns, cells, strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise EmbodiflowError(f"{path}, line {line}: {error}; check its quotation marks") from None
