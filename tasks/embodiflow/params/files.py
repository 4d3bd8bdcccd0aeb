"""Reading the params.yaml files into typed sections."""

import json
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.error import MarkedYAMLError

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.config import Section

PARAMS = "params.yaml"

_REWORDED = {"unexpected_keyword_argument": "unknown key", "missing": "missing"}


def read_yaml(path: Path, keep_comments: bool = False) -> Any:
    """YAML 1.2, as DVC reads it."""
    name = Path(*path.parts[-3:]) if path.parent.parent.name == "studies" else path.name
    try:
        value = YAML(typ="rt" if keep_comments else "safe").load(path)
    except FileNotFoundError:
        raise EmbodiflowError(f"{name} is missing") from None
    except (YAMLError, ValueError) as error:  # A date that does not exist is a ValueError.
        marked = isinstance(error, MarkedYAMLError) and error.problem_mark
        why = f"line {marked.line + 1}: {error.problem}" if marked else str(error)  # type: ignore[union-attr]
        raise EmbodiflowError(f"{name} is not valid YAML: {' '.join(why.split())}") from None
    if not isinstance(value, dict):
        raise EmbodiflowError(f"{name} has to hold a mapping of keys to values")
    return value


def params_files(root: Path) -> list[Path]:
    """The main file, and then each study's. A section is read from the first that has it."""
    return [root / PARAMS, *sorted(root.glob(f"studies/*/{PARAMS}"))]


def read_values(root: Path) -> dict[str, Any]:
    """Every section of the workspace, unchecked."""
    return {k: v for path in reversed(params_files(root)) for k, v in read_yaml(path).items()}


def value_at(values: Mapping[str, Any], key: str) -> Any:
    try:
        return reduce(getitem, key.split("."), values)
    except (KeyError, TypeError):
        raise EmbodiflowError(f"bad parameters: {key}: unknown key") from None


def flattened(values: Mapping[Any, Any]) -> dict[str, Any]:
    """`{"a": {"b": 1}}` as `{"a.b": 1}`."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{rest}": inner for rest, inner in flattened(value).items()}
        else:
            flat[str(key)] = value
    return flat


def read_section[T](kind: type[T], key: str, folder: Path) -> T:
    return section(kind, key, read_values(folder))


def section[T](kind: type[T], key: str, values: Mapping[str, Any]) -> T:
    """One section. An unknown key is refused even if `kind` is a user's plain dataclass."""
    if key not in values:
        raise EmbodiflowError(f"bad parameters: {key}: missing")
    sections = TypeAdapter(dict[str, kind], config=Section.__pydantic_config__)  # type: ignore[valid-type]
    return _validated(sections, {key: values[key]})[key]


def validated[T](kind: type[T], value: Any, *where: str) -> T:
    return _validated(TypeAdapter(kind), value, *where)


def _validated[T](adapter: TypeAdapter[T], value: Any, *where: str) -> T:
    """Strictly as typed: `true` is no number, and neither is "3"."""
    try:
        return adapter.validate_json(json.dumps(value, default=str, skipkeys=True), strict=True)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, (*where, *e['loc'])))}: "
            + _REWORDED.get(e["type"], e["msg"].removeprefix("Value error, "))
            for e in error.errors()
        )
        raise EmbodiflowError(f"bad parameters: {'; '.join(problems)}") from None
