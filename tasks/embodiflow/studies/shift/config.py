"""The settings in studies/shift/params.yaml, which explains each value."""

from dataclasses import dataclass

from embodiflow.learning.config import Section, bounded


@dataclass(frozen=True)
class Deployment(Section):
    max_steps: int = bounded(ge=1)
    episodes_per_update: int = bounded(ge=1)
    seeds: int = bounded(ge=1)


@dataclass(frozen=True)
class ShiftStudyConfig(Section):
    envs: dict[str, Deployment]
    states: int = bounded(ge=1)
    steps: int = bounded(ge=1)
    test_layouts: int = bounded(ge=1)
    processes: int = bounded(ge=1)
