"""Tables with any columns, as people, spreadsheets and pandas save them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError

MAX_BYTES = 100 * 2**20

# Where each row is, such as "line 3", and its cells by column or the reason that it has none.
Rows = Iterator[tuple[str, dict[str, Any] | EmbodiflowError]]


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


def read_rows(path: Path, header: str | None = None) -> Rows:
    """A file's rows. `header` is a column that it has to have, by which the header is found."""
    text = read_text(path)
    try:
        if path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
            yield from _rows_of_json(text)
        else:
            yield from rows_of_csv(text, header)
    except EmbodiflowError as error:
        raise EmbodiflowError(f"{path}: {error}") from None


def rows_of_csv(text: str, header: str | None = None) -> Rows:
    """The rows below the first line that has the column `header`, or else below the first line."""
    if not text.strip():
        return
    # The cell also shows the delimiter, by what stands next to it.
    cell = re.escape(header) if header else r"[^,;\t|\s][^,;\t|\n]*"
    pattern = rf'(?im)^(?:.*?([,;\t|]))?? *"? *{cell} *"? *(?:([,;\t|]).*|\r)?$'
    if not (found := re.search(pattern, text[: 2**16])):
        raise EmbodiflowError(f"there is no header line with a column called {header}")
    above = text.count("\n", 0, found.start())
    delimiter = found[2] or found[1] or "\x1f"
    lines = io.StringIO(text[found.start() :], newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        columns = [name.strip() for name in next(reader)]
        lowered = [name.lower() for name in columns]
        if twice := [name for name in lowered if name and lowered.count(name) > 1]:
            raise EmbodiflowError(f"line {line}: there are two columns called {twice[0]}")
        line += 1
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(columns) :]):
                advice = f"put quotes around text that contains {delimiter!r}"
                yield f"line {line}", EmbodiflowError(f"more cells than columns: {advice}")
            elif any(cells) and [cell.lower() for cell in cells] != lowered:
                yield f"line {line}", dict(zip(columns, cells, strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise EmbodiflowError(f"line {line}: {error}; check its quotation marks") from None


def _rows_of_json(text: str) -> Rows:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise EmbodiflowError(f"not valid JSON: {error}") from None
        return _json_lines(text)
    items = whole if isinstance(whole, list) else [whole]
    return ((f"example {number}", _row(item)) for number, item in enumerate(items, 1))


def _json_lines(text: str) -> Rows:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", _row(json.loads(line))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "nested too deeply")
                yield f"line {number}", EmbodiflowError(f"not valid JSON ({reason})")


def _row(value: Any) -> dict[str, Any] | EmbodiflowError:
    return value if isinstance(value, dict) else EmbodiflowError("a row has to be an object")
