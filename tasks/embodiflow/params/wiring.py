"""What the stages of dvc.yaml take from the settings."""

import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import pairwise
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


def command_words(command: str | list[str]) -> Iterator[str]:
    """As a shell would split it, with a `;` after each line."""
    for line in [command] if isinstance(command, str) else command:
        lexer = shlex.shlex(line.replace("--set=", "--set "), posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            yield from list(lexer)
        except ValueError:  # The shell knows more ways to quote.
            yield from re.findall(r"[\w./=:@$-]+", line)
        yield ";"


def calls(command: str | list[str]) -> list[Call]:
    found: list[Call] = []
    current = None
    for before, word in pairwise(command_words(command)):
        if before == RUNNER:
            found.append(current := Call(word, []))
        elif word in ("&&", "||", ";", "|"):
            current = None
        elif current and before == "--set" and "$" not in word:  # Only the shell knows its value.
            current.settings.append(word)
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
