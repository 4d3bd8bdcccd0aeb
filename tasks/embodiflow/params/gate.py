"""The gate's section of params.yaml."""

from dataclasses import dataclass

from embodiflow.learning.config import Section, bounded


@dataclass(frozen=True)
class Thresholds(Section):
    floor: float = bounded(ge=0, le=100)
    margin: float = bounded(ge=0, le=100)


@dataclass(frozen=True)
class GateConfig(Section):
    confidence: float = bounded(gt=0, lt=1)
    approval: bool = bounded()
    min_examples: int = bounded(ge=0)
    models: dict[str, Thresholds] = bounded()
