"""Using registered models. A loaded version is kept, so only the first call is slow."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Answer, Example
from embodiflow.ops.workspace import Workspace

if TYPE_CHECKING:
    import numpy as np

    from embodiflow.grid.episodes import Episode
    from embodiflow.ops.registry import Registry

Version = int | str | None  # A number or an alias. By default, the champion.


def load(name: str, version: Version = None, workspace: Workspace | None = None) -> Any:
    """A registered version as its own class, such as `GoalInterpreter`."""
    workspace = workspace or Workspace.find()
    registry = _registry(workspace, workspace.tracking_uri)
    suffix = "" if version is None else f"/{version}" if str(version).isdigit() else f"@{version}"
    return _loaded(name, registry.model_folder(registry.resolve(name + suffix)))


def interpret(
    examples: Sequence[Example | str], version: Version = None, workspace: Workspace | None = None
) -> list[Answer]:
    """For each instruction: its `goal`, a `confidence`, and the ranked `alternatives`."""
    requests = [Example(each) if isinstance(each, str) else each for each in examples]
    answers: list[Answer] = load("goal-interpreter", version, workspace).answers(requests)
    return answers


def embed(
    texts: Sequence[str], version: Version = None, workspace: Workspace | None = None
) -> "np.ndarray":
    """The task vector of each text, as the rows of an array."""
    vectors: np.ndarray = load("instruction-encoder", version, workspace).embed(texts)
    return vectors


def play(
    env_id: str,
    seeds: Sequence[int],
    oracle: bool = False,
    version: Version = None,
    workspace: Workspace | None = None,
) -> Iterator["Episode"]:
    """One episode for each reset seed, played by the policy or by the A* oracle."""
    from embodiflow.grid import envs, episodes

    if not seeds:
        raise EmbodiflowError("there are no seeds to play")
    envs.reset(envs.make(env_id), seeds[0])  # Refuse an environment before loading a model for it.
    if oracle:
        return episodes.play(env_id, seeds, episodes.oracle_actor)
    played: Iterator[Episode] = load("ulps-policy", version, workspace).play(env_id, seeds)
    return played


@lru_cache(maxsize=4)
def _registry(workspace: Workspace, tracking_uri: str) -> "Registry":
    from embodiflow.ops.registry import Registry

    return Registry(workspace)


@lru_cache(maxsize=4)
def _loaded(name: str, folder: Path) -> Any:
    from embodiflow.stages.catalog import KINDS

    return KINDS[name].load(folder)
