"""The checks of settings that need an environment, a backbone or a user's module to be loaded."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.learning.config import Backbone
from embodiflow.params.editing import with_settings
from embodiflow.params.files import read_values, section
from embodiflow.params.wiring import Call, backbones
from embodiflow.stages.discovery import run_function, section_types, stage_modules

# A `backbone` in a user's own section may be anything.
BUILT_IN = ("sft", "prior", "encoder", "goal_study", "room_study")


def run(plan: Path) -> None:
    """Check the calls and the settings of the stages that are about to run."""
    wanted = read_json(plan)
    here = wanted["here"]  # If not, workers run them, with their own folders, libraries and GPUs.
    for call in wanted["calls"]:
        _check_call(Call(*call), here)
    for settings in wanted["settings"]:
        for key, value in settings.items():
            with _blamed(key):
                _check_environments(key, value)
                if here:
                    _check_machine(key, value)
        _check_backbones(settings, here)


def _check_call(call: Call, here: bool) -> None:
    if call.name in stage_modules():
        return  # Reading the settings has checked its sections.
    try:
        sections = section_types(run_function(call.name, Path.cwd()))
    except ImportError:
        if here:
            raise
        return
    values = with_settings(read_values(Path.cwd()), call.settings)
    for key, kind in sections.items():
        section(kind, key, values)


def _check_environments(key: str, value: Any) -> None:
    if key in ("oracle.env", "room_study.oracle.env"):
        _check_environment(value)
    elif key.startswith("shift_study.envs."):
        _check_environment(key.removeprefix("shift_study.envs.").rpartition(".")[0])
    elif key == "demonstrations.envs":
        for env_id in value:
            _check_environment(env_id, missions=True)


@cache
def _check_environment(env_id: str, missions: bool = False) -> None:
    from embodiflow.grid import envs
    from embodiflow.grid.babyai import Level

    if missions:
        Level(env_id).reset(0)
    else:
        envs.reset(envs.make(env_id), 0)


def _check_machine(key: str, value: Any) -> None:
    if key == "fetch.source" and value.endswith(".whl") and not os.path.isfile(value):
        raise EmbodiflowError(f"there is no file {value}; give the wheel's absolute path")
    if key in ("sft.processes", "core.processes") and value > 1:
        import torch

        if 0 < (gpus := torch.cuda.device_count()) < value:
            raise EmbodiflowError(f"it is {value}, but this machine has {gpus} GPUs")


def _check_backbones(settings: Mapping[str, Any], here: bool) -> None:
    for key, backbone in backbones(settings).items():
        if key.partition(".")[0] in BUILT_IN and (here or backbone.name.startswith("random:")):
            with _blamed(key):
                depth = _depth(backbone)
            if (
                key == "encoder.backbone"
                and (settings.get("encoder.trainable_layers") or 0) > depth
            ):
                with _blamed("encoder.trainable_layers"):
                    raise EmbodiflowError(f"{backbone.name} has only {depth} layers")


@cache
def _depth(backbone: Backbone) -> float:
    """How many layers it has. It is fetched if need be, and no weight is read."""
    import torch
    from transformers import AutoConfig

    from embodiflow.learning import backbones

    pinned = backbones.pin(backbone)
    if pinned.name.startswith("random:"):
        with torch.device("meta"):
            config = backbones.load(pinned, causal=False)[0].config
    elif not pinned.revision and not Path(pinned.name, "config.json").is_file():
        raise EmbodiflowError(f"{pinned.name} is not a model folder: it has no config.json")
    else:
        options = {"revision": pinned.revision, "local_files_only": True}
        config = AutoConfig.from_pretrained(pinned.name, trust_remote_code=False, **options)
    return getattr(config.get_text_config(), "num_hidden_layers", math.inf)


@contextmanager
def _blamed(key: str) -> Iterator[None]:
    try:
        yield
    except EmbodiflowError as error:
        raise type(error)(f"{key}: {error}") from None
