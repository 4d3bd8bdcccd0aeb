"""Reading params.yaml into typed sections."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from embodiflow.errors import EmbodiflowError

T = TypeVar("T")

_REWORDED = {"unexpected_keyword_argument": "unknown key", "missing": "missing"}


def read_yaml(path: Path, keep_comments: bool = False) -> Any:
    """YAML 1.2, as DVC reads it."""
    try:
        value = YAML(typ="rt" if keep_comments else "safe").load(path)
    except YAMLError as error:
        raise EmbodiflowError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(value, dict):
        raise EmbodiflowError(f"{path.name} has to hold a mapping of keys to values")
    return value


def read_section(kind: type[T], key: str, folder: Path) -> T:
    return validated(kind, read_yaml(folder / "params.yaml").get(key), key)


def validated(kind: type[T], value: Any, *where: str) -> T:
    """Strictly as typed: `true` is no number, and neither is "3"."""
    try:
        return TypeAdapter(kind).validate_json(json.dumps(value, default=str), strict=True)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, (*where, *e['loc'])))}: {_REWORDED.get(e['type'], e['msg'])}"
            for e in error.errors()
        )
        raise EmbodiflowError(f"bad parameters: {'; '.join(problems)}") from None
