"""The checks that are cheap enough to make whenever the settings are read."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_type_hints

from croniter import CroniterError, croniter

from embodiflow.encoder.config import EncoderConfig
from embodiflow.errors import EmbodiflowError
from embodiflow.follower.config import DemonstrationsConfig, FollowerConfig, FollowerPolicyConfig
from embodiflow.goals.config import (
    AffordancesConfig,
    ContinuationConfig,
    CoreConfig,
    FetchConfig,
    PoolConfig,
    PracticeConfig,
    SftConfig,
    SplitConfig,
)
from embodiflow.grid.config import OracleConfig
from embodiflow.learning.config import Section, bounded
from embodiflow.params.editing import with_settings
from embodiflow.params.files import PARAMS, read_values, read_yaml, section, validated
from embodiflow.params.formats import require_current
from embodiflow.params.gate import GateConfig
from embodiflow.params.wiring import Declared, backbones, calls
from embodiflow.policy.config import PpoConfig, PriorConfig
from embodiflow.sources import PACKAGE, module_files

# Each study's section: its folder under studies/, and its class in that study's config.py.
STUDIES = {
    "goal_study": ("goals", "GoalStudyConfig"),
    "room_study": ("room", "RoomStudyConfig"),
    "env_study": ("environments", "EnvStudyConfig"),
    "shift_study": ("shift", "ShiftStudyConfig"),
}
_BACKBONE = re.compile(r"~?/.*|random:.*|\w[\w.-]*(/\w[\w.-]*)?")


@dataclass(frozen=True)
class WorkersConfig(Section):
    gpus: int = bounded(ge=1)
    retries: int = bounded(ge=0)
    timeout_hours: float = bounded(gt=0, le=160)


@dataclass(frozen=True)
class Params(Section):
    workspace_format: int
    fetch: FetchConfig
    split: SplitConfig
    affordances: AffordancesConfig
    practice: PracticeConfig
    sft: SftConfig
    pools: PoolConfig
    core: CoreConfig
    continuation: ContinuationConfig
    oracle: OracleConfig
    prior: PriorConfig
    ppo: PpoConfig
    encoder: EncoderConfig
    demonstrations: DemonstrationsConfig
    follower_policy: FollowerPolicyConfig
    follower: FollowerConfig
    gate: GateConfig
    schedules: dict[str, str | None]
    workers: WorkersConfig
    seed: int = bounded(ge=0, lt=2**32)


def load_params(root: Path) -> Params:
    """The main params.yaml, once it and the studies' have passed every cheap check."""
    main = read_yaml(root / PARAMS)
    require_current(main)
    known = {field.name for field in fields(Params)}
    _check_keys(root, main, known)
    for key, (folder, _) in STUDIES.items():
        study = Path("studies", folder, PARAMS)
        if key in main:
            raise EmbodiflowError(f"bad parameters: {key}: it belongs in {study}")
        if (root / study).exists():
            _check_keys(root, read_yaml(root / study), {key})
    params = validated(Params, {key: value for key, value in main.items() if key in known})
    _check_values(read_values(root))
    for dag, cron in params.schedules.items():
        if cron is not None and not _ever_fires(cron):
            raise EmbodiflowError(
                f"bad parameters: schedules.{dag}: {cron!r} is not a cron schedule"
            )
    return params


def check_stages(root: Path, stages: Collection[Declared]) -> None:
    """`load_params`, and the checks that need every stage of the workspace."""
    params, values = load_params(root), read_values(root)
    for stage in stages:
        if stage.meta.registers and not stage.meta.registers.kind:
            raise EmbodiflowError(
                f"{stage.address} has no `meta.registers.kind`. Name the model's kind there, "
                "or for a built-in model run embodiflow upgrade"
            )
        if stage.meta.registers:
            _check_kind(root, stage.meta.registers.kind, stage.address)
        for call in calls(stage.command):
            try:
                changed = with_settings(values, call.settings)
                _check_values({k: v for k, v in changed.items() if v != values[k]})
            except EmbodiflowError as error:
                raise EmbodiflowError(f"{error} (in a --set of {stage.address})") from None
    # The template's own entries are harmless in a workspace that has dropped their stages.
    template = read_yaml(PACKAGE / "template" / PARAMS)
    dags = {stage.dag for stage in stages}
    models = {stage.meta.registers.name for stage in stages if stage.meta.registers}
    _check_names("schedules", params.schedules.keys() - template["schedules"], dags, "DAG")
    _check_names("gate.models", params.gate.models.keys() - template["gate"]["models"], models)


def _check_kind(root: Path, kind: str, address: str) -> None:
    """Only as far as reading shows: a worker may have a library that this machine lacks."""
    module, _, name = kind.partition(":")
    *_, file = None, *module_files(module, [root, PACKAGE.parent])
    if not name or (file and name.partition(".")[0].encode() not in file.read_bytes()):
        raise EmbodiflowError(
            f"{address} registers the kind {kind!r}, but there is no such class: write module:Class"
        )


def _check_keys(root: Path, values: Mapping[str, Any], known: set[str]) -> None:
    """Any other section has to be one that a dvc.yaml mentions, for a user's own stage."""
    if others := set(map(str, values)) - known:
        for path in (root / "dvc.yaml", *root.glob("*/dvc.yaml"), *root.glob("*/*/dvc.yaml")):
            others -= set(re.findall(r"[\w-]+", path.read_text("utf-8", errors="replace")))
    if others:
        raise EmbodiflowError(f"bad parameters: {min(others)}: unknown key")


def _check_values(values: Mapping[str, Any]) -> None:
    """Those of the sections that are built in."""
    kinds = get_type_hints(Params)
    for key in values:
        if key in STUDIES:
            kinds[key] = resolve_name("embodiflow.studies.{}.config:{}".format(*STUDIES[key]))
        if key in kinds:
            section(kinds[key], key, values)
    for key, backbone in backbones({k: v for k, v in values.items() if k in kinds}).items():
        if not _BACKBONE.fullmatch(backbone.name):
            raise EmbodiflowError(
                f"bad parameters: {key}.name: {backbone.name!r} is neither a hub name "
                "nor an absolute path"
            )


def _check_names(key: str, names: set[str], known: set[str], what: str = "model") -> None:
    if unknown := names - known:
        raise EmbodiflowError(
            f"bad parameters: {key}.{min(unknown)}: dvc.yaml has no {what} of that name; "
            f"it has {', '.join(sorted(known))}"
        )


def _ever_fires(cron: str) -> bool:
    try:
        return bool(croniter(cron).get_next())
    except CroniterError:
        return False
