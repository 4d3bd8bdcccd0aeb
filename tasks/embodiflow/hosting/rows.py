"""Rows from a file or a request, brought into the types of a version's signature."""

import json
import math
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from ..errors import EmbodiflowError
from ..kind import Row

_TYPES: dict[str, Any] = {
    "str": str,
    "int": int,
    "float": int | float,
    "bool": bool,
    "list": list | tuple,
}
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def parse(text: str) -> Any:
    """JSON, in which no object may have a key twice."""
    return json.loads(text, object_pairs_hook=_without_repeats)


def encode(value: Any) -> bytes:
    """One line of strict JSON. Raises `ValueError` for NaN, infinity or half of a character."""
    return _ENCODER.encode(value).encode()


def conform(row: Any, signature: Mapping[str, Any], where: str) -> Row:
    """`row` may be the error that a reader found in its place."""
    try:
        if isinstance(row, EmbodiflowError):
            raise row
        return _conformed(row, signature)
    except EmbodiflowError as error:
        raise EmbodiflowError(f"{where}: {error}") from None


def encoded(row: Any, signature: Mapping[str, Any], where: str) -> bytes:
    """The conformed row as strict JSON."""
    try:
        return encode(conform(row, signature, where))
    except UnicodeEncodeError:
        raise EmbodiflowError(f"{where}: it holds half of a character (a lone surrogate)") from None
    except (ValueError, RecursionError):
        raise EmbodiflowError(f"{where}: it holds NaN or infinity, or is nested too deep") from None


def find_column(column: str, names: Collection[Any]) -> Any:
    """The one of `names` that means it, whatever its case and the spaces around it, or `None`."""
    if column in names:
        return column
    alike = [name for name in names if str(name).strip().lower() == column.lower()]
    if len(alike) > 1:
        raise EmbodiflowError(f"there are two columns called {column}")
    return alike[0] if alike else None


def _conformed(row: Any, signature: Mapping[str, Any]) -> Row:
    """A bare value stands for the first column."""
    inputs, found = signature["inputs"], {}
    if not isinstance(row, Mapping):
        row = {next(iter(inputs)): row}
    for column, kind in inputs.items():
        value = row.get(find_column(column, row))
        if column not in signature["optional"]:
            found[column] = _cell(value, kind, column)
        elif not _is_gap(value) and value != "":
            # Optional text, such as a scene's objects, may also come as a list of its parts.
            in_parts = kind == "str" and isinstance(value, list | tuple)
            found[column] = _cell(value, "list[str]" if in_parts else kind, column)
    return found


def _is_gap(value: Any) -> bool:
    """pandas writes NaN for a missing value."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _cell(value: Any, kind: str, column: str) -> Any:
    """A cell can hold a number or a list as text."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and kind != "str" and kind.partition("[")[0] in _TYPES:
            value = json.loads(value.lower() if kind == "bool" else value)
        if not _is_gap(value):
            return _typed(value, kind)
    raise EmbodiflowError(f"it needs {'text' if kind == 'str' else kind} in `{column}`")


def _typed(value: Any, kind: str) -> Any:
    outer, _, inner = kind.partition("[")
    if outer not in _TYPES or " | " in kind.rpartition("]")[2]:
        return value
    if outer == "int" and isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # A gap turns a frame's whole column into floats.
    if not isinstance(value, _TYPES[outer]) or isinstance(value, bool) != (outer == "bool"):
        raise ValueError(kind)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(kind)
    return [_typed(each, inner[:-1]) for each in value] if outer == "list" else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has two keys called {key}")
    return found
