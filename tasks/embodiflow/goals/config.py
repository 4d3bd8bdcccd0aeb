"""The goal branch's sections of params.yaml, which explains each value."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from embodiflow.learning.config import Backbone, Section, Training, bounded


@dataclass(frozen=True)
class FetchConfig(Section):
    source: str = bounded(min_length=1)
    sha256: str = bounded()
    every: int = bounded(ge=0)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]{64}", self.sha256):
            raise ValueError("sha256 must be 64 hexadecimal digits, in lower case")


@dataclass(frozen=True)
class SplitConfig(Section):
    by: Literal["instruction", "family"]
    validation: float = bounded(gt=0, lt=0.5)
    test: float = bounded(gt=0, lt=0.5)


@dataclass(frozen=True)
class AffordancesConfig(Section):
    commands: int = bounded(ge=0)
    validation: int = bounded(ge=0)


@dataclass(frozen=True)
class PracticeConfig(Training):
    """The adapter's first training, on practice commands alone."""


@dataclass(frozen=True)
class Tuning(Training):
    """What SFT and CORE have in common."""

    partial_views: float = bounded(ge=0, le=1)
    practice: float = bounded(ge=0, le=10)
    balance: float = bounded(ge=0, le=1)
    processes: int = bounded(ge=1)
    gradient_checkpointing: bool = bounded()
    sharded: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class SftConfig(Tuning):
    backbone: Backbone = bounded()
    renamed: float = bounded(ge=0, le=1)
    rank: int = bounded(ge=1)
    alpha: float = bounded(gt=0)
    budget: int = field(default=24000, metadata={"ge": 1})


@dataclass(frozen=True)
class ContinuationConfig(Section):
    most_new: int = bounded(ge=0)
    most_in_a_row: int = bounded(ge=0)
    repeats: int = bounded(ge=1)
    replay: float = bounded(gt=0, le=100)
    practice: float = bounded(ge=0, le=10)
    rate: float = bounded(gt=0)
    validation: int = bounded(ge=1)
    test: int = bounded(ge=1)


@dataclass(frozen=True)
class PoolConfig(Section):
    temperatures: tuple[float, ...]
    group_size: int = bounded(ge=1)
    top_k: int = bounded(ge=1, le=256)
    max_new_tokens: int = bounded(ge=1)
    constrained: bool = bounded()
    unsure_below: float = bounded(ge=0, le=1)
    recall_weight: float = bounded(ge=0)
    title_weight: float = bounded(ge=0)
    precision: float = field(default=0.85, metadata={"ge": 0, "le": 1})
    budget: int = field(default=1000, metadata={"ge": 1})
    score_only: bool = False

    def __post_init__(self) -> None:
        if any(temperature <= 0 for temperature in self.temperatures):
            raise ValueError("temperatures must be above 0")


# With these, the model's likeliest candidate is the answer, however unlikely.
PLAIN: dict[str, Any] = {"unsure_below": 0, "recall_weight": 0, "title_weight": 0, "precision": 0}
GREEDY = PoolConfig((), 1, 1, 96, constrained=True, **PLAIN)


@dataclass(frozen=True)
class CoreConfig(Tuning):
    sft_weight: float = bounded(ge=0)
    rank_weight: float = bounded(ge=0)
    margin: float = bounded(ge=0)
    edge_weight: float = bounded(ge=0)
    perturbed: int = bounded(ge=0)

    def __post_init__(self) -> None:
        if not self.sft_weight and not self.rank_weight:
            raise ValueError("sft_weight and rank_weight cannot both be 0, which leaves no loss")
