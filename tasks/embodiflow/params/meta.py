"""The `meta` of a stage in dvc.yaml, which DVC leaves to us."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.config import Section


@dataclass(frozen=True)
class Registers(Section):
    name: str = field(metadata={"pattern": r"^\w[\w.-]*$"})  # It also names a DAG and folders.
    model: str
    validation: str
    kind: str = ""  # The snapshots of format 1 have none.
    train: str | None = None
    checks: str | None = None
    headline: tuple[str, ...] = ()


@dataclass(frozen=True)
class Meta:
    dag: str | None = None
    queue: str = "default"
    registers: Registers | None = None


def registered_names(metas: Mapping[str, Meta]) -> dict[str, str]:
    """The stage that registers each model. Two for one name would replace each other's versions."""
    stages: dict[str, str] = {}
    for stage, meta in metas.items():
        if meta.registers and stages.setdefault(name := meta.registers.name, stage) != stage:
            raise EmbodiflowError(
                f"the stages {stages[name]} and {stage} both register {name}: "
                "give each its own `registers.name`"
            )
    return stages
