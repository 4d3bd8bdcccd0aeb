"""Using registered models. A loaded version is kept, so only the first call is slow."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from embodiflow import startup
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Answer, Example
from embodiflow.ops.system.paths import Workspace
from embodiflow.stages.catalog import KINDS

if TYPE_CHECKING:
    from embodiflow.grid.episodes import Episode
    from embodiflow.ops.release.versions import Registry

Version = int | str | None  # A number or an alias. By default, the champion.


@startup.collector_paused()
def load(name: str, version: Version = None, workspace: Workspace | None = None) -> Any:
    """A registered version as its own class, such as `GoalInterpreter`."""
    workspace = workspace or Workspace.find()
    suffix = "" if version is None else f"/{version}" if str(version).isdigit() else f"@{version}"
    if not startup.is_command():
        return _loaded(name, _folder(workspace, name + suffix))
    # A command asks the registry only once. A child does that, while the model's libraries import.
    with ProcessPoolExecutor(1, get_context("fork")) as child:
        folder = child.submit(_folder, workspace, name + suffix)
        KINDS[name].model()
        return _loaded(name, folder.result())


def interpret(
    examples: Sequence[Example | str], version: Version = None, workspace: Workspace | None = None
) -> list[Answer]:
    """For each instruction: its `goal`, a `confidence`, and the ranked `alternatives`."""
    requests = [Example(each) if isinstance(each, str) else each for each in examples]
    answers: list[Answer] = load("goal-interpreter", version, workspace).answers(requests)
    return answers


def embed(
    texts: Sequence[str], version: Version = None, workspace: Workspace | None = None
) -> np.ndarray:
    """The task vector of each text, as the rows of an array."""
    vectors: np.ndarray = load("instruction-encoder", version, workspace).embed(texts)
    return vectors


def play(
    env_id: str,
    seeds: Sequence[int],
    oracle: bool = False,
    say: str | None = None,
    version: Version = None,
    workspace: Workspace | None = None,
) -> Iterator["Episode"]:
    """One episode for each reset seed: by the policy, by the follower in BabyAI, or by A*.

    `say` is told to the follower in place of each episode's own mission.
    """
    from embodiflow.grid import envs, episodes

    if not seeds:
        raise EmbodiflowError("there are no seeds to play")
    envs.reset(env := envs.make(env_id), seeds[0])  # Refuse it before loading a model for it.
    if say is not None and (oracle or not envs.has_missions(env)):
        raise EmbodiflowError("only the follower, in a BabyAI environment, can be told what to do")
    if oracle:
        return episodes.play(env_id, seeds, episodes.oracle_actor)
    if envs.has_missions(env):
        wording = None if say is None else lambda episode: say
        return load("instruction-follower", version, workspace).play(env_id, seeds, wording)
    return load("ulps-policy", version, workspace).play(env_id, seeds)


def _folder(workspace: Workspace, reference: str) -> Path:
    registry = _registry(workspace, workspace.tracking_uri)
    return registry.model_folder(registry.resolve(reference))


@lru_cache(maxsize=4)
def _registry(workspace: Workspace, tracking_uri: str) -> "Registry":
    from embodiflow.ops.release.versions import Registry

    return Registry(workspace)


@lru_cache(maxsize=4)
def _loaded(name: str, folder: Path) -> Any:
    return KINDS[name].load(folder)
