"""The settings in studies/goals/params.yaml, which explains each value."""

from dataclasses import dataclass
from typing import Literal

from embodiflow.learning.config import Backbone, Section, bounded


@dataclass(frozen=True)
class Endpoint(Section):
    url: str
    model: str

    def __post_init__(self) -> None:
        if self.url and not (self.url.startswith(("http://", "https://")) and self.model):
            raise ValueError("it needs both an http or https url and a model")


@dataclass(frozen=True)
class GoalStudyConfig(Section):
    backbones: dict[str, Backbone]
    endpoint: Endpoint
    pool_ablation_folds: tuple[Literal[0, 1, 2, 3, 4], ...]
    shots: int = bounded(ge=1)
    dpo_beta: float = bounded(gt=0)
