"""What the stages of dvc.yaml take from the settings."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from embodiflow.learning.config import Backbone
from embodiflow.params.editing import parse_settings, with_settings
from embodiflow.params.files import flattened, value_at
from embodiflow.params.meta import Meta

RUNNER = "embodiflow.stages"


class Declared(Protocol):
    """A stage of dvc.yaml, with `foreach` and `${}` resolved."""

    @property
    def address(self) -> str: ...
    @property
    def command(self) -> str | list[str]: ...
    @property
    def dag(self) -> str: ...
    @property
    def deps(self) -> list[str]: ...
    @property
    def meta(self) -> Meta: ...
    def params(self) -> dict[str, Any]: ...


class Call(NamedTuple):
    """One `python -m embodiflow.stages NAME --set KEY=VALUE` in a command."""

    name: str
    settings: list[str]


def calls(command: str | list[str]) -> list[Call]:
    found: list[Call] = []
    for line in [command] if isinstance(command, str) else command:
        words = shlex.shlex(line.replace("--set=", "--set "), posix=True, punctuation_chars=True)
        words.whitespace_split = True
        current, before = None, None
        with suppress(ValueError):  # The shell says what is wrong with it, when the stage runs.
            for word in words:
                if before == RUNNER:
                    found.append(current := Call(word, []))
                elif word in ("&&", "||", ";", "|"):
                    current = None
                elif current and before == "--set" and "$" not in word:  # Only the shell knows.
                    current.settings.append(word)
                before = word
    return found


def settings_of(stage: Declared, values: Mapping[str, Any]) -> dict[str, Any]:
    """By dotted key, what the stage declares under `params`, and what its command sets."""
    settings = flattened(stage.params())
    for call in calls(stage.command):
        changed, keys = with_settings(values, call.settings), parse_settings(call.settings)
        settings |= flattened({key: value_at(changed, key) for key in flattened(keys)})
    return settings


def backbones(settings: Mapping[str, Any]) -> dict[str, Backbone]:
    """By key, each `backbone` and each of `backbones`, in a user's own section too."""
    flat = flattened(settings)
    return {
        owner: Backbone(name, flat.get(f"{owner}.revision"))
        for key, name in flat.items()
        if (owner := key.removesuffix(".name")) != key
        and {"backbone", "backbones"}.intersection(owner.split("."))
        and isinstance(name, str)
    }
