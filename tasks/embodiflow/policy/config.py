"""The policy branch's sections of params.yaml, which explains each value."""

from dataclasses import dataclass, field
from typing import Literal

from embodiflow.learning.config import Backbone, Section, Training, bounded


@dataclass(frozen=True)
class PriorConfig(Training):
    backbone: Backbone = bounded()
    dropout: float = bounded(ge=0, lt=1)
    head_learning_rate: float = bounded(gt=0)
    draws: int = bounded(ge=1)
    visit_exponent: float = bounded(ge=0, le=1)
    own_view_layers: int | None = field(default=None, metadata={"ge": 1})

    def layers(self, view: str) -> int | None:
        return self.own_view_layers if view == "own" else None


@dataclass(frozen=True)
class GuidanceConfig(Section):
    rule: Literal["entropy", "returns", "half", "decay", "prior", "agent"]
    passes: int = bounded(ge=1)
    dropout: float = bounded(ge=0, lt=1)
    bank: int = bounded(ge=0)

    @property
    def learns_weight(self) -> bool:
        return self.rule == "returns"


@dataclass(frozen=True)
class PpoConfig(Training):
    guidance: GuidanceConfig = bounded()
    service_dropout: float = bounded(ge=0, lt=1)
    episodes: int = bounded(ge=1)
    episodes_per_update: int = bounded(ge=1)
    max_steps: int = bounded(ge=1)
    hidden_size: int = bounded(ge=1)
    gamma: float = bounded(gt=0, le=1)
    gae_lambda: float = bounded(ge=0, le=1)
    clip: float = bounded(gt=0)
    policy_weight: float = bounded(ge=0)
    entropy_weight: float = bounded(ge=0)
    value_weight: float = bounded(ge=0)
    distill_weight: float = bounded(ge=0)
