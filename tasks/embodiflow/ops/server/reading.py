"""A request's body as rows. Answers are matched by position, so no row is guessed at or skipped."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting.rows import encoded, find_column, parse
from embodiflow.tables.rows import column_names

MAX_BYTES, MAX_ROWS = 4 * 2**20, 10_000
JSON, CSV = "application/json", "text/csv"
FORMS = ("inputs", "instances", "dataframe_records", "dataframe_split")

Inputs = Mapping[str, str]


def read_request(body: bytes, content_type: str, signature: Mapping[str, Any]) -> list[bytes]:
    """Each row as JSON, which is far smaller than Python's objects while it waits."""
    try:
        text = body.decode("utf-8-sig")
        reader = _csv_rows if content_type == CSV else _json_rows
        rows = list(islice(reader(text, signature["inputs"]), MAX_ROWS + 1))
    except UnicodeDecodeError:
        raise EmbodiflowError("cannot read the request: it is not in the UTF-8 encoding") from None
    except (ValueError, RecursionError, csv.Error) as error:
        raise EmbodiflowError(f"cannot read the request: {error}") from None
    if not 0 < len(rows) <= MAX_ROWS:
        found = "too many" if rows else "no"
        raise EmbodiflowError(f"the request has {found} rows; it needs 1 to {MAX_ROWS}")
    return [encoded(row, signature, f"row {number}") for number, row in enumerate(rows, 1)]


def _csv_rows(text: str, inputs: Inputs) -> Iterable[Any]:
    lines = csv.reader(io.StringIO(text.strip("\r\n"), newline=""), strict=True)
    header = next(lines, [])
    # With one column, a blank line could be a row, and leaving it out would shift the answers.
    return _table(header, filter(None, lines) if len(header) > 1 else lines, inputs)


def _json_rows(text: str, inputs: Inputs) -> Iterable[Any]:
    request = parse(text)
    if not isinstance(request, dict) or len(forms := request.keys() & FORMS) != 1:
        raise ValueError(f"it has to be an object with one of {', '.join(FORMS)}")
    data = request[form := forms.pop()]
    if form == "dataframe_split":
        return _split_rows(data, inputs)
    if isinstance(data, dict) and _is_by_column(data, inputs):
        if not all(isinstance(cells, list) for cells in data.values()):
            raise ValueError("if one column is a list of rows, every column has to be")
        if len(set(map(len, data.values()))) > 1:
            raise ValueError("its columns differ in length")
        return _table(_named(list(data), inputs), zip(*data.values(), strict=True), inputs)
    rows = data if isinstance(data, list) else [data]
    return (
        dict(zip(_named(list(row), inputs), row.values(), strict=True))
        if isinstance(row, dict)
        else row
        for row in rows
    )


def _split_rows(frame: Any, inputs: Inputs) -> Iterable[Any]:
    """The index only labels the rows: they are answered in the order given."""
    if not isinstance(frame, dict) or not isinstance(data := frame.get("data"), list):
        raise ValueError("dataframe_split has to be an object with a list called `data`")
    index, columns = frame.get("index"), frame.get("columns")
    if index is not None and (not isinstance(index, list) or len(index) != len(data)):
        raise ValueError("`index` has to be a list with one label for each row")
    if columns is None:
        columns = list(range(len(data[0]) if data and isinstance(data[0], list) else 1))
    if not isinstance(columns, list):
        raise ValueError("`columns` has to be a list of names")
    lines = (line if isinstance(line, list) else [line] for line in data)
    return _table(_named(columns, inputs), lines, inputs)


def _table(header: list[Any], lines: Iterable[Sequence[Any]], inputs: Inputs) -> Iterator[Any]:
    names = column_names(header, "the header")
    found = {column: find_column(column, names) for column in inputs}
    places = {column: names.index(name) for column, name in found.items() if name is not None}
    if header and not places:
        raise ValueError(f"it has to name its columns; the model takes {', '.join(inputs)}")
    for number, cells in enumerate(lines, 1):
        if len(cells) != len(names):
            raise ValueError(
                f"row {number} has {len(cells)} cells for {len(names)} columns "
                "(in CSV, put quotes around text that contains a comma)"
            )
        yield {column: cells[place] for column, place in places.items()}


def _named(columns: list[Any], inputs: Inputs) -> list[Any]:
    """pandas numbers the columns that have no names. They are the model's, in its order."""
    names = {str(number): name for number, name in enumerate(inputs)}
    if all(str(column) in names for column in columns):
        return [column if column in inputs else names[str(column)] for column in columns]
    return columns


def _is_by_column(data: dict[str, Any], inputs: Inputs) -> bool:
    """Whether the first column holds one more level of lists than a single row would."""
    column, kind = next(iter(inputs.items()))
    value = data.get(find_column(column, data) or "0")
    for _ in range(kind.count("list")):
        value = value[0] if isinstance(value, list) and value else None
    return isinstance(value, list)
