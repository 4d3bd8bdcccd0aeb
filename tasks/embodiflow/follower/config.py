"""The follower's sections of params.yaml, which explains each value."""

from dataclasses import dataclass

from embodiflow.learning.config import Section, Training, bounded


@dataclass(frozen=True)
class DemonstrationsConfig(Section):
    envs: tuple[str, ...] = bounded(min_length=1)
    episodes: int = bounded(ge=1)
    held_out_episodes: int = bounded(ge=1, le=10**6)
    detours: float = bounded(ge=0, lt=1)

    def __post_init__(self) -> None:
        if self.episodes < len(self.envs):
            raise ValueError("episodes must be at least the number of envs")


@dataclass(frozen=True)
class FollowerPolicyConfig(Training):
    hidden_size: int = bounded(ge=1)


@dataclass(frozen=True)
class FollowerConfig(Training):
    hidden_size: int = bounded(ge=1)
    reworded: float = bounded(ge=0, le=1)
    noise: float = bounded(ge=0)
    texts: int = bounded(ge=1)
