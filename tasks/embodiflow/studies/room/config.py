"""The settings in studies/room/params.yaml, which explains each value."""

from dataclasses import dataclass

from embodiflow.grid.config import OracleConfig
from embodiflow.learning.config import Section, bounded
from embodiflow.policy.config import PriorConfig


@dataclass(frozen=True)
class ValueConfig:
    episodes: int
    learning_rate: float
    gamma: float
    exploring_episodes: int
    least_epsilon: float


@dataclass(frozen=True)
class RoomStudyConfig(Section):
    oracle: OracleConfig
    prior: PriorConfig
    ppo_rates: tuple[float, ...] = bounded(min_length=1)
    q_rates: tuple[float, ...] = bounded(min_length=1)
    dqn_rates: tuple[float, ...] = bounded(min_length=1)
    exploring_episodes: tuple[int, ...] = bounded(min_length=1)
    value_gamma: float = bounded(gt=0, le=1)
    dropouts: tuple[float, ...] = bounded()
    passes: tuple[int, ...] = bounded()
    episodes: int = bounded(ge=1)
    seeds: int = bounded(ge=1)
    processes: int = bounded(ge=1)

    def __post_init__(self) -> None:
        for key in ("ppo_rates", "q_rates", "dqn_rates", "exploring_episodes", "passes"):
            if any(value <= 0 for value in getattr(self, key)):
                raise ValueError(f"{key} must be above 0")
        if not all(0 <= dropout < 1 for dropout in self.dropouts):
            raise ValueError("dropouts must be at least 0 and below 1")
