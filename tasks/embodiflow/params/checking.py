"""The whole of params.yaml, checked before anything trains."""

import re
from dataclasses import dataclass, fields
from pathlib import Path

from croniter import croniter

from embodiflow.encoder.config import EncoderConfig
from embodiflow.errors import EmbodiflowError
from embodiflow.follower.config import DemonstrationsConfig, FollowerConfig
from embodiflow.goals.config import (
    AffordancesConfig,
    CoreConfig,
    FetchConfig,
    GoalStudyConfig,
    PoolConfig,
    SftConfig,
    SplitConfig,
)
from embodiflow.grid.config import OracleConfig
from embodiflow.learning.config import Section, bounded
from embodiflow.params.files import read_yaml, validated
from embodiflow.params.gate import GateConfig
from embodiflow.policy.config import (
    EnvStudyConfig,
    PpoConfig,
    PriorConfig,
    RoomStudyConfig,
    ShiftStudyConfig,
)


@dataclass(frozen=True)
class WorkersConfig(Section):
    gpus: int = bounded(ge=1)
    retries: int = bounded(ge=0)
    timeout_hours: float = bounded(gt=0, le=160)


@dataclass(frozen=True)
class Params(Section):
    fetch: FetchConfig
    split: SplitConfig
    affordances: AffordancesConfig
    sft: SftConfig
    pools: PoolConfig
    core: CoreConfig
    oracle: OracleConfig
    prior: PriorConfig
    ppo: PpoConfig
    encoder: EncoderConfig
    demonstrations: DemonstrationsConfig
    follower: FollowerConfig
    goal_study: GoalStudyConfig
    room_study: RoomStudyConfig
    env_study: EnvStudyConfig
    shift_study: ShiftStudyConfig
    gate: GateConfig
    schedules: dict[str, str | None]
    workers: WorkersConfig
    seed: int = bounded(ge=0, lt=2**32)


def load_params(root: Path) -> Params:
    """A section that dvc.yaml mentions and `Params` lacks belongs to a user's own stage."""
    mentioned = set(re.findall(r"[\w-]+", (root / "dvc.yaml").read_text(encoding="utf-8")))
    theirs = mentioned - {field.name for field in fields(Params)}
    values = read_yaml(root / "params.yaml")
    params = validated(Params, {key: value for key, value in values.items() if key not in theirs})
    for dag, cron in params.schedules.items():
        if cron is not None and not croniter.is_valid(cron):
            raise EmbodiflowError(
                f"bad parameters: schedules.{dag}: {cron!r} is not a cron schedule"
            )
    return params
