"""Using registered models. Each version answers with its own code, in a process of its own.

A loaded version is kept, so only the first call is slow.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from embodiflow import startup
from embodiflow.errors import EmbodiflowError
from embodiflow.goals import kind as goals
from embodiflow.goals.schema import Answer, Example
from embodiflow.hosting.client import Hosted, Worker
from embodiflow.hosting.rows import conform
from embodiflow.ops.system.paths import Workspace
from embodiflow.tables import read_rows

if TYPE_CHECKING:
    from embodiflow.ops.release.versions import Registry

Version = int | str | None  # A number or an alias. By default, the champion.

KEPT = 6
_NETWORK = ("transformers.modeling_utils",)
_loaded: dict[tuple[str, str], Hosted] = {}  # The one that was used last is last.


def load(
    name: str,
    version: Version = None,
    workspace: Workspace | None = None,
    libraries: Sequence[str] = (),
) -> Hosted:
    """A registered version, checked and ready to `predict`.

    The first one's process imports `libraries` while this one imports MLflow.
    """
    workspace = workspace or Workspace.find()
    worker = None if _loaded else Worker(libraries)
    suffix = "" if version is None else f"/{version}" if str(version).isdigit() else f"@{version}"
    registry = _registry(workspace, workspace.tracking_uri)
    found = registry.resolve(name + suffix)
    if not (model := _loaded.pop(key := (workspace.tracking_uri, str(found.source)), None)):
        from embodiflow.ops.release.files import package

        model = Hosted(package(workspace, found), worker).loaded()
    _loaded[key] = model
    for old in list(_loaded)[:-KEPT]:
        del _loaded[old]
    return model


def predict(
    name: str,
    rows: Sequence[Any] | Path,
    version: Version = None,
    workspace: Workspace | None = None,
) -> Any:
    """Any model's answer to each row, of a list or a file. A bare value is a row's first column."""
    model = load(name, version, workspace)
    if isinstance(rows, Path):
        placed = [
            (f"{rows}, {where}", row) for where, row in read_rows(rows, next(iter(model.inputs)))
        ]
    else:
        placed = [(f"row {number}", row) for number, row in enumerate(rows, 1)]
    return model.predict(
        [conform(row, model.contract["signature"], where) for where, row in placed]
    )


def interpret(
    examples: Sequence[Example | str],
    version: Version = None,
    workspace: Workspace | None = None,
    name: str | None = None,
) -> list[Answer]:
    """For each instruction: its `goal`, a `confidence`, and the ranked `alternatives`."""
    requests = [Example(each) if isinstance(each, str) else each for each in examples]
    return goals.interpret(_load(name or goals.NAME, version, workspace, "instruction"), requests)


def embed(
    texts: Sequence[str],
    version: Version = None,
    workspace: Workspace | None = None,
    name: str | None = None,
) -> np.ndarray:
    """The task vector of each text, as the rows of an array."""
    from embodiflow.encoder.kind import NAME

    model = _load(name or NAME, version, workspace, "text")
    return np.asarray(model.predict([{"text": text} for text in texts]))


def play(
    env_id: str,
    seeds: Sequence[int],
    oracle: bool = False,
    say: str | None = None,
    version: Version = None,
    workspace: Workspace | None = None,
    name: str | None = None,
    learned: bool = False,
) -> Iterator[Any]:
    """For each reset seed, an episode's `seed`, `success`, `actions` and `rewards`.

    The follower plays BabyAI, and is told `say`, if given, in place of each mission. Its
    planner makes the moves, or with `learned` its learned policy does. Elsewhere the policy that
    learned the environment plays, or with `oracle` A* does.
    """
    from embodiflow.follower import episodes as missions
    from embodiflow.follower import kind as follower
    from embodiflow.follower import rows
    from embodiflow.grid import envs, episodes
    from embodiflow.policy import kind as policy

    if not seeds:
        raise EmbodiflowError("there are no seeds to play")
    kinds = {follower.FollowerKind: follower.NAME, policy.PolicyKind: policy.NAME}
    if ":" in env_id:  # Its module is in the workspace, or else in the version that learned it.
        _make_importable((workspace := workspace or Workspace.find()).root)
        if not oracle and (name := name or _player(env_id, kinds, workspace)):
            _make_importable(load(name, version, workspace, _NETWORK).folder / "code")
    if not envs.has_missions(env := envs.make(env_id)) or oracle:
        envs.reset(env, seeds[0])  # Refuse it before loading a model for it.
        if say is not None or learned:
            what = "can be told what to do" if say is not None else "takes --learned"
            raise EmbodiflowError(f"only the follower, in a BabyAI environment, {what}")
    if oracle:
        return episodes.play(env_id, seeds, episodes.oracle_actor)
    workspace = workspace or Workspace.find()
    kind = follower.FollowerKind if envs.has_missions(env) else policy.PolicyKind
    name = name or _player(env_id, {kind: kinds[kind]}, workspace) or kinds[kind]
    model = _load(name, version, workspace, next(iter(kind.signature.inputs)))
    if kind is follower.FollowerKind and "session" in model.inputs:
        return missions.play(env_id, seeds, partial(rows.client, model, learned=learned), say)
    if learned:
        raise EmbodiflowError(f"this version of {name} has one way to move: leave out --learned")
    return model.play(env_id, seeds, say, workspace.root)


def _load(name: str, version: Version, workspace: Workspace | None, column: str) -> Hosted:
    if column not in (model := load(name, version, workspace, _NETWORK)).inputs:
        raise EmbodiflowError(f"{name} takes {', '.join(model.inputs)}: use `embodiflow predict`")
    return model


def _player(env_id: str, usual: Mapping[Any, str], workspace: Workspace) -> str | None:
    """A model of one of these kinds whose champion learned the environment: the usual one first."""
    from embodiflow.ops.release.about import about

    registry = _registry(workspace, workspace.tracking_uri)
    kinds = {f"{kind.__module__}:{kind.__name__}" for kind in usual}

    def has_learned(name: str) -> bool:
        try:
            facts = about(registry, registry.resolve(name))
        except EmbodiflowError:
            return False
        return facts.kind in kinds and env_id in facts.task.split(", ")

    first = next(filter(has_learned, usual.values()), None)
    return first or next(filter(has_learned, registry.names()), None)


def _make_importable(root: Path) -> None:
    if str(root) not in sys.path:
        sys.path.append(str(root))


@lru_cache(maxsize=4)
@startup.collector_paused()
def _registry(workspace: Workspace, tracking_uri: str) -> "Registry":
    from embodiflow.ops.release.versions import Registry

    return Registry(workspace)
