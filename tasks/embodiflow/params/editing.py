"""Changing values: in the params.yaml files, or for one stage."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import reduce
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from embodiflow.errors import EmbodiflowError
from embodiflow.params.files import params_files, read_yaml, value_at

REFERENCE = "@"  # No YAML value can begin with it.


def edit_params(path: Path, changes: Mapping[str, Any]) -> None:
    """Merge nested changes into params.yaml, or a study's beside it, keeping the comments."""
    files = {file: read_yaml(file, keep_comments=True) for file in params_files(path.parent)}
    homes = {key: next((f for f in files if key in files[f]), path) for key in changes}
    for key, home in homes.items():
        _merge(files[home], {key: changes[key]})
    writer = YAML()
    writer.width = 200
    for home in set(homes.values()):
        writer.dump(files[home], home)


def with_settings(values: Mapping[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    """A copy of `values` with a stage's own `--set`s, in which `@KEY` is that key's value."""

    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(inner) for key, inner in value.items()}
        if isinstance(value, str) and value.startswith(REFERENCE):
            return value_at(values, value.removeprefix(REFERENCE))
        return value

    # Each by itself, since an alias in the YAML can make two sections share a mapping.
    changed = {key: deepcopy(value) for key, value in values.items()}
    _merge(changed, resolved(parse_settings(settings)))
    return changed


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """`["ppo.clip=0.1"]` as `{"ppo": {"clip": 0.1}}`. Blank lines, as a form leaves, are none."""
    changes: dict[str, Any] = {}
    given: dict[tuple[str, ...], Any] = {}
    for setting in filter(None, (str(line or "").strip() for line in settings)):
        for path, value in _leaves(*_parsed(setting)):
            for other, before in given.items():
                shared = min(path, other, key=len)
                if path[: len(shared)] == other[: len(shared)] and (path, value) != (other, before):
                    raise EmbodiflowError(
                        f"bad parameters: {'.'.join(shared)} is set twice, in ways that conflict"
                    )
            given[path] = value
            reduce(lambda part, key: part.setdefault(key, {}), path[:-1], changes)[path[-1]] = value
    return changes


def _parsed(setting: str) -> tuple[tuple[str, ...], Any]:
    key, equals, text = (part.strip() for part in setting.partition("="))
    path = tuple(name.strip() for name in key.split("."))
    if not equals or not all(path):
        raise EmbodiflowError(f"cannot read the setting {setting!r}: write it as KEY=VALUE")
    try:
        return path, YAML(typ="safe").load(text)
    except (YAMLError, ValueError, TypeError):  # Such as a cron line: it is plain text.
        return path, text


def _leaves(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves((*path, str(key)), inner)
    else:
        yield path, value


def _merge(into: Any, changes: Mapping[str, Any], prefix: str = "") -> None:
    for key, value in changes.items():
        if not isinstance(into, dict) or key not in into:
            raise EmbodiflowError(f"bad parameters: {prefix}{key}: unknown key")
        if isinstance(value, dict) and (value or isinstance(into[key], dict)):
            _merge(into[key], value, f"{prefix}{key}.")
        else:
            into[key] = value
