"""The whole of params.yaml, checked before anything trains."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from croniter import croniter
from ruamel.yaml import YAML, YAMLError

from embodiflow.encoder.config import DemonstrationsConfig, EncoderConfig, FollowerConfig
from embodiflow.errors import EmbodiflowError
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
from embodiflow.policy.config import (
    EnvStudyConfig,
    PpoConfig,
    PriorConfig,
    RoomStudyConfig,
    ShiftStudyConfig,
)


@dataclass(frozen=True)
class Thresholds(Section):
    floor: float = bounded(ge=0, le=100)
    margin: float = bounded(ge=0, le=100)


@dataclass(frozen=True)
class GateConfig(Section):
    confidence: float = bounded(gt=0, lt=1)
    approval: bool = bounded()
    models: dict[str, Thresholds] = bounded()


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


def edit_params(path: Path, changes: Mapping[str, Any]) -> None:
    """Merge nested changes into the file, keeping its comments."""

    def merge(into: Any, new: Mapping[str, Any], prefix: str) -> None:
        for key, value in new.items():
            if not isinstance(into, dict) or key not in into:
                raise EmbodiflowError(f"bad parameters: {prefix}{key}: unknown key")
            if isinstance(value, dict):
                merge(into[key], value, f"{prefix}{key}.")
            else:
                into[key] = value

    params = read_yaml(path, keep_comments=True)
    merge(params, changes, "")
    writer = YAML()
    writer.width = 200
    writer.dump(params, path)


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """`["ppo.clip=0.1"]` as `{"ppo": {"clip": 0.1}}`."""
    changes: dict[str, Any] = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise EmbodiflowError(f"cannot read the setting {setting!r}: write it as KEY=VALUE")
        try:
            value = YAML(typ="safe").load(text)
        except YAMLError:
            value = text
        *sections, last = key.strip().split(".")
        section = changes
        for name in sections:
            section = section.setdefault(name, {})
        section[last] = value
    return changes
