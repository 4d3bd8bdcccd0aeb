"""The wordings of practice commands, read from the two files beside this one."""

from importlib.resources import files
from typing import Any, NamedTuple

from ruamel.yaml import YAML


class Action(NamedTuple):
    goal: str
    share: float
    kinds: str
    orders: str
    hints: str = ""


def _read(name: str) -> Any:
    return YAML(typ="safe").load(files(__package__).joinpath(name).read_text("utf-8"))


PHRASES: dict[str, str] = _read("phrases.yaml")
ACTIONS = [Action(**entry) for entry in _read("actions.yaml")]
