"""The `meta` of a stage in dvc.yaml, which DVC leaves to us."""

from dataclasses import dataclass

from embodiflow.learning.config import Section


@dataclass(frozen=True)
class Registers(Section):
    name: str
    kind: str
    model: str
    validation: str
    train: str | None = None
    checks: str | None = None
    headline: tuple[str, ...] = ()


@dataclass(frozen=True)
class Meta:
    dag: str | None = None
    queue: str = "default"
    registers: Registers | None = None
