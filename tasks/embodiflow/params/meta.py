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
class Continues(Section):
    """The stage's output is the version that training goes on from, or else an empty folder."""

    name: str
    through: str  # The last stage that changes the model's weights.
    key: tuple[str, ...] = ()  # The fields that a correction has in common with what it corrects.


@dataclass(frozen=True)
class Limits(Section):
    """When to train afresh after all. They are the `params` of the stage that has `continues`."""

    most_new: int = field(default=200, metadata={"ge": 0})
    most_in_a_row: int = field(default=10, metadata={"ge": 0})


@dataclass(frozen=True)
class Meta:
    dag: str | None = None
    queue: str = "default"
    registers: Registers | None = None
    continues: Continues | None = None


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
