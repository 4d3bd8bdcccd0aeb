"""Rows from a file or a request, brought into the types of a version's signature."""

import json
from collections.abc import Mapping
from typing import Any

from ..errors import EmbodiflowError
from ..kind import Row

_TYPES: dict[str, Any] = {"str": str, "int": int, "float": int | float, "bool": bool, "list": list}


def conform(row: Any, signature: Mapping[str, Any], where: str) -> Row:
    """`row` may be the error that a reader found in its place."""
    try:
        if isinstance(row, EmbodiflowError):
            raise row
        return _conformed(row, signature)
    except EmbodiflowError as error:
        raise EmbodiflowError(f"{where}: {error}") from None


def _conformed(row: Any, signature: Mapping[str, Any]) -> Row:
    """A bare value stands for the first column. A cell can hold a number or a list as text."""
    inputs, found = signature["inputs"], {}
    if not isinstance(row, Mapping):
        row = {next(iter(inputs)): row}
    cells = {str(column).strip().lower(): value for column, value in row.items()}
    for column, kind in inputs.items():
        value = row.get(column, cells.get(column.lower()))
        if column in signature["optional"]:
            if value not in (None, ""):
                found[column] = value if kind == "str" else _typed(value, kind, column)
        else:
            found[column] = _typed(value, kind, column)
    return found


def _typed(value: Any, kind: str, column: str) -> Any:
    wanted = _TYPES.get(kind.partition("[")[0], object)
    if isinstance(value, str) and wanted not in (str, object):
        try:
            value = json.loads(value.lower() if wanted is bool else value)
        except (ValueError, RecursionError):
            value = None
    if value is None or not isinstance(value, wanted):
        raise EmbodiflowError(f"it needs {'text' if wanted is str else kind} in `{column}`")
    return value
