"""Tables in compressed files, XLSX and Parquet, which are limited by what they unpack to."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, time
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.tables.rows import (
    MAX_BYTES,
    Header,
    Rows,
    as_row,
    column_names,
    is_data,
    is_header,
    no_header,
    wanted,
)

MAX_UNPACKED = 500 * 2**20
MAX_ROWS = 2**20  # A sheet's, in Excel.
TITLE_ROWS = 1000  # How far down a header is looked for.


class _Allowance:
    """Both formats store a repeated text once, so a small file can hold any amount of it."""

    def __init__(self) -> None:
        self.rows, self.characters = MAX_ROWS, MAX_BYTES

    def spend(self, cells: Sequence[object]) -> None:
        self.rows -= 1
        self.characters -= sum(len(str(cell)) for cell in cells)
        if min(self.rows, self.characters) < 0:
            raise EmbodiflowError(
                f"it holds over {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MB of text; divide it"
            )


def rows_of_parquet(path: Path) -> Rows:
    from pyarrow.parquet import ParquetFile

    allowance, number = _Allowance(), 0
    with _parsing("Parquet"), ParquetFile(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_unpacked(sum(group.total_byte_size for group in groups))
        for batch in file.iter_batches(batch_size=256):
            for record in batch.to_pylist():
                allowance.spend(list(record.values()))
                number += 1
                yield f"row {number}", as_row({k: _plain(v) for k, v in record.items()})


def rows_of_workbook(path: Path, header: Header) -> Rows:
    """The rows of every visible sheet that has the column `header`, or else of the first."""
    from openpyxl import load_workbook

    allowance, found = _Allowance(), False
    with _parsing("XLSX"):
        with zipfile.ZipFile(path) as archive:
            _check_unpacked(sum(member.file_size for member in archive.infolist()))
        with closing(load_workbook(path, read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible" and (header or not found):
                    lines = _lines(sheet, allowance)
                    if columns := _columns(lines, header):
                        found = True
                        yield from _sheet_rows(path, lines, columns)
    if header and not found:
        raise no_header(header)


def _lines(sheet: Any, allowance: _Allowance) -> Iterator[tuple[str, Any, list[Any]]]:
    """Each row's place, its cells and their values. A merged cell counts in each of its rows."""
    from openpyxl.utils.escape import unescape

    merged, above = _merged(sheet), dict[int, tuple[int, Any]]()
    sheet.reset_dimensions()  # Some programs record too few rows.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [
            unescape(cell.value).strip() if isinstance(cell.value, str) else _plain(cell.value)
            for cell in cells
        ]
        above = {column: held for column, held in above.items() if held[0] >= number}
        for column, (_, value) in above.items() if any(values) else ():
            values += [None] * (column + 1 - len(values))
            values[column] = value
        for column, last in merged.get(number, ()):
            if column < len(values):
                above[column] = last, values[column]
        allowance.spend(values)
        yield f"sheet {sheet.title!r}, row {number}", cells, values


def _merged(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By its first row, the column's index and the last row of each merged cell."""
    from openpyxl.worksheet.cell_range import CellRange

    found: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:  # openpyxl lists them only if it loads every cell.
        for cells in re.findall(rb'mergeCell ref="(\w+:\w+)"', source.read()):
            left, top, _, bottom = CellRange(cells.decode()).bounds
            found.setdefault(top, []).append((left - 1, bottom))
    return found


def _columns(lines: Iterator[tuple[str, Any, list[Any]]], header: Header) -> list[str]:
    """A sheet without a header is skipped, unless it has a row that was meant as one."""
    doubt = ""
    for _, (where, _, values) in zip(range(TITLE_ROWS), lines, strict=False):
        if is_header(values, header):
            return column_names(values, where)
        filled = [value for value in values if value]  # A lone "Instructions" is a title.
        if filled[1:] and (near := next((v for v in filled if _is_misspelt(v, header)), None)):
            doubt = doubt or f"{where} has {near!r} in place of {wanted(header)[0]}"
    if doubt:
        raise EmbodiflowError(f"{doubt}; rename that column, or hide the sheet")
    return []


def _is_misspelt(cell: object, header: Header) -> bool:
    return isinstance(cell, str) and bool(get_close_matches(cell.lower(), wanted(header), 1, 0.85))


def _sheet_rows(
    path: Path, lines: Iterator[tuple[str, Any, list[Any]]], columns: list[str]
) -> Rows:
    formulas = cache(lambda title: _formulas(path, title))  # Reading them doubles the time.

    def problem(cell: Any) -> str:
        if cell.data_type == "e":
            return f"cell {cell.coordinate} holds the error {cell.value}"
        blank = cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")
        if blank and cell.coordinate in formulas(cell.parent.title):
            advice = "open the file in a spreadsheet and save it"
            return f"the formula in cell {cell.coordinate} has no stored value; {advice}"
        return ""

    for where, cells, values in lines:
        named = (cell for cell, column in zip(cells, columns, strict=False) if column)
        if reason := next(filter(None, map(problem, named)), ""):
            yield where, EmbodiflowError(reason)
        elif is_data(values[: len(columns)], columns):
            yield where, as_row(dict(zip(columns, values, strict=False)))


def _formulas(path: Path, title: str) -> set[str]:
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as book:
        sheet: Any = book[title]
        sheet.reset_dimensions()
        return {c.coordinate for row in sheet.iter_rows() for c in row if c.data_type == "f"}


def _plain(value: Any) -> Any:
    """Dates and times as JSON would hold them."""
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return value


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise EmbodiflowError(
            f"it unpacks to {size >> 20} MB; the limit is {MAX_UNPACKED >> 20} MB"
        )


@contextmanager
def _parsing(format: str) -> Iterator[None]:
    """A damaged file makes the libraries raise nearly anything, and styles make them warn."""
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    try:
        yield
    except (EmbodiflowError, PermissionError):
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0]
        raise EmbodiflowError(f"not a readable {format} file ({reason:.100})") from error
