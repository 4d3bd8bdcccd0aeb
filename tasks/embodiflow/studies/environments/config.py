"""The settings in studies/environments/params.yaml, which explains each value."""

from dataclasses import dataclass

from embodiflow.learning.config import Section, bounded


@dataclass(frozen=True)
class EnvStudyConfig(Section):
    states: int = bounded(ge=1)
    episodes: int = bounded(ge=1)
    test_layouts: int = bounded(ge=1)
