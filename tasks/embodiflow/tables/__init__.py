"""Tables with any columns, as people, spreadsheets and pandas save them."""

from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.tables.binary import rows_of_parquet, rows_of_workbook
from embodiflow.tables.rows import MAX_BYTES, Header, Rows
from embodiflow.tables.text import rows_of_csv, rows_of_json

__all__ = ["Rows", "read_records", "read_rows", "read_text", "rows_of_csv", "rows_of_json"]


def read_rows(path: Path, header: Header = None, limited: bool = True) -> Rows:
    """The rows of a CSV, JSON, JSON Lines, XLSX or Parquet file.

    `header` is a column that the file has to have, by which its header is found.
    """
    if limited:
        _check_size(path)
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            rows = rows_of_workbook(path, header)
        case ".parquet":
            rows = rows_of_parquet(path)
        case ".json" | ".jsonl" | ".ndjson":
            rows = rows_of_json(_decoded(path), header)
        case ".xls" | ".xlsb" | ".ods" | ".numbers":
            raise EmbodiflowError(f"{path} is in a format that cannot be read. Save it as XLSX.")
        case _:
            rows = rows_of_csv(_decoded(path), header)
    try:
        yield from rows
    except EmbodiflowError as error:
        raise EmbodiflowError(f"{path}: {error}") from None


def read_records(path: Path, header: Header = None) -> list[dict[str, Any]]:
    """Every row of a file as a dictionary, or an error that names the first bad one."""
    records = []
    for where, row in read_rows(path, header):
        if isinstance(row, EmbodiflowError):
            raise EmbodiflowError(f"{path}, {where}: {row}")
        records.append(row)
    return records


def read_text(path: Path) -> str:
    _check_size(path)
    return _decoded(path)


def _check_size(path: Path) -> None:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise EmbodiflowError(f"{path} has {size >> 20} MB; the limit is {MAX_BYTES >> 20} MB")


def _decoded(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise EmbodiflowError(
            f'{path} is not in the UTF-8 encoding. Save it as UTF-8 ("CSV UTF-8").'
        ) from None
    if "\0" in text:  # UTF-16 without a BOM decodes, but is full of these.
        line = text.count("\n", 0, text.index("\0")) + 1
        raise EmbodiflowError(
            f"{path}, line {line} holds a NUL character. Delete it, or save the file as UTF-8."
        )
    return text
