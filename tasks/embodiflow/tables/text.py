"""Tables as text: CSV, JSON and JSON Lines."""

import csv
import io
import json
import re
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.tables.rows import (
    Header,
    Rows,
    as_row,
    column_names,
    is_data,
    is_header,
    no_header,
    wanted,
)


def rows_of_csv(text: str, header: Header = None) -> Rows:
    """The rows below the first line that has the column `header`, or else below the first line."""
    if not text.strip():
        return
    lines = io.StringIO(text, newline=None)
    start, delimiter = _header_line(top := lines.read(2**16), header)
    lines.seek(start)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first = top.count("\n", 0, start) + 1
    try:
        columns = column_names(next(reader), f"line {line}")
        line = first + reader.line_num
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(columns) :]):
                advice = f"put quotes around text that contains {delimiter!r}"
                yield f"line {line}", EmbodiflowError(f"more cells than columns: {advice}")
            elif is_data(cells, columns):
                yield f"line {line}", as_row(dict(zip(columns, cells, strict=False)))
            line = first + reader.line_num
    except csv.Error as error:
        raise EmbodiflowError(f"line {line}: {error}; check its quotation marks") from None


def _header_line(text: str, header: Header) -> tuple[int, str]:
    """Where it starts, and the delimiter next to the wanted cell. A lone column has none."""
    cell = "|".join(map(re.escape, wanted(header))) or r"[^,;|\s][^,;\t|\n]*+"
    padding = r'[" \xa0]*+'
    pattern = rf"(?im)^(?:.*?([,;\t|]))??{padding}(?:{cell}){padding}(?:([,;\t|]).*)?$"
    if not (found := re.search(pattern, text)):
        raise no_header(header)
    return found.start(), found[2] or found[1] or "\x1f"


def rows_of_json(text: str, header: Header = None) -> Rows:
    """The rows of a list of objects, of JSON Lines, or of a frame as pandas writes it."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        # A list, or a bracket on a line of its own, shows that it was not meant as JSON Lines.
        if re.search(r"(?m)\A\s*\[|^[\[{] *$", text):
            raise EmbodiflowError(f"not valid JSON: {error}") from None
        yield from _json_lines(text)
    else:
        for number, record in enumerate(_records(whole, header), 1):
            yield f"example {number}", as_row(record)


def _json_lines(text: str) -> Rows:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", as_row(json.loads(line.lstrip("\ufeff")))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "too deep or too long")
                yield f"line {number}", EmbodiflowError(f"not valid JSON ({reason})")


def _records(whole: Any, header: Header) -> list[Any]:
    """The comments name the `orient` of `DataFrame.to_json`."""
    match whole:
        case list():  # records
            return whole
        case {"schema": {"fields": list()}, "data": list(records)}:  # table
            if whole["schema"].get("primaryKey") == ["index"]:  # The frame's unnamed index.
                for record in filter(lambda each: isinstance(each, dict), records):
                    record.pop("index", None)
            return records
        case {"columns": list(names), "data": list(lines)}:  # split
            columns = column_names(names, "columns")
            if any(not isinstance(line, list) or len(line) != len(columns) for line in lines):
                raise EmbodiflowError("each row of its data has to have one value for each column")
            return [dict(zip(columns, line, strict=True)) for line in lines]
        case dict() if whole and all(isinstance(part, dict) for part in whole.values()):
            by_column = is_header(whole, header) if header else not all(map(str.isdigit, whole))
            if not by_column:  # index
                return list(whole.values())
            records_by_label: dict[str, dict[str, Any]] = {}  # columns
            for column, cells in whole.items():
                for label, cell in cells.items():
                    records_by_label.setdefault(label, {})[column] = cell
            return list(records_by_label.values())
        case dict() if header and len(whole) == 1 and not is_header(whole, header):
            [inner] = whole.values()  # A list under a name, such as "examples".
            return inner if isinstance(inner, list) else [whole]
    return [whole]
