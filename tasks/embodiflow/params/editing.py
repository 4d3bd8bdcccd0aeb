"""Changing values in params.yaml."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from embodiflow.errors import EmbodiflowError
from embodiflow.params.files import read_yaml


def edit_params(path: Path, changes: Mapping[str, Any]) -> None:
    """Merge nested changes into the file, keeping its comments."""

    def merge(into: Any, new: Mapping[str, Any], prefix: str) -> None:
        for key, value in new.items():
            if not isinstance(into, dict) or key not in into:
                raise EmbodiflowError(f"bad parameters: {prefix}{key}: unknown key")
            if isinstance(value, dict):
                merge(into[key], value, f"{prefix}{key}.")
            else:
                into[key] = value

    params = read_yaml(path, keep_comments=True)
    merge(params, changes, "")
    writer = YAML()
    writer.width = 200
    writer.dump(params, path)


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """`["ppo.clip=0.1"]` as `{"ppo": {"clip": 0.1}}`."""
    changes: dict[str, Any] = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise EmbodiflowError(f"cannot read the setting {setting!r}: write it as KEY=VALUE")
        try:
            value = YAML(typ="safe").load(text)
        except YAMLError:
            value = text
        *sections, last = key.strip().split(".")
        section = changes
        for name in sections:
            section = section.setdefault(name, {})
        section[last] = value
    return changes
