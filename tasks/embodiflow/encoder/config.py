"""The encoder branch's sections of params.yaml, which explains each value."""

from dataclasses import dataclass, field

from embodiflow.learning.config import Backbone, Training, bounded


@dataclass(frozen=True)
class EncoderConfig(Training):
    backbone: Backbone = bounded()
    trainable_layers: int | None = bounded(ge=0)
    size: int = bounded(ge=64, le=256)
    temperature: float = bounded(gt=0)
    commands: int = bounded(ge=0)
    repeats: int = bounded(ge=1)
    anchor_weight: float = bounded(ge=0)
    budget: int = field(default=3000, metadata={"ge": 1})
