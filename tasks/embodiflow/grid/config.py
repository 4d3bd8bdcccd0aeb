"""The oracle's section of params.yaml, which explains each value."""

from dataclasses import dataclass
from typing import Literal

from embodiflow.learning.config import Section, bounded

View = Literal["own", "full"]  # What the agent has seen for itself, or the whole grid.


@dataclass(frozen=True)
class OracleConfig(Section):
    env: str = bounded(min_length=1)
    states: int = bounded(ge=1)
    held_out_states: int = bounded(ge=1)
    detours: float = bounded(ge=0, lt=1)
    validation_layouts: int = bounded(ge=1)
    test_layouts: int = bounded(ge=1)
    view: Literal["auto", "own", "full"] = "full"
