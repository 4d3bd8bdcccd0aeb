"""Choosing the version that training continues from. docs/retraining.md explains the rules."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from embodiflow.errors import BrokenModelError
from embodiflow.goals.data.split import wording
from embodiflow.ops.pipeline.graph import Graph, Stage
from embodiflow.ops.pipeline.recipes import limits_of, recipe_file, training_file
from embodiflow.ops.pipeline.runner import Parent
from embodiflow.ops.pipeline.store import DamagedError, Store, md5
from embodiflow.ops.release.about import about
from embodiflow.ops.release.gate import Verdict
from embodiflow.ops.release.origin import origin_of
from embodiflow.ops.release.versions import AbsentError, Registry, ancestors


def choose(store: Store, graph: Graph, stage: Stage) -> Parent:
    """For a stage with `meta.continues`, in an open snapshot that has the stage's inputs."""
    try:
        return _choose(Registry(store.workspace), store, graph, stage)
    except AbsentError:
        return Parent("there is no champion yet")
    except (BrokenModelError, DamagedError) as error:
        return Parent(f"the champion's files cannot be read: {error}")


def _choose(registry: Registry, store: Store, graph: Graph, stage: Stage) -> Parent:
    assert (continues := stage.meta.continues)
    state = registry.state(continues.name)  # First, since it finishes an interrupted move.
    champion = registry.resolve(continues.name)
    called = f"{champion.name}/{champion.version}"
    if (verdict := Verdict.of(champion)) and verdict.refused:
        return Parent(f"the gate had refused {called}")
    recorded = origin_of(registry, champion)["stages"].get(stage.address, {}).get("deps", {})
    if recorded.get(recipe := recipe_file(stage)) != md5(stage.root / recipe):
        return Parent(f"{called} was trained with other settings or code")

    train, theirs = stage.root / training_file(graph, stage), about(registry, champion).train
    if [md5(train)] == list(theirs.values()):
        # Its own parent makes the same model again, so a promotion alone changes nothing.
        if not (digest := champion.tags.get("parent")):
            return Parent(f"{called} was trained afresh on the same examples")
        if digest in state.rolled_back():
            return Parent(f"the parent of {called} was rolled back")
        return _pinned(
            registry, store, stage, digest, f"the parent of {called}, whose examples these are"
        )
    limits = limits_of(stage)
    if len(list(ancestors(registry, champion))) >= limits.most_in_a_row:
        return Parent(f"it has been continued {limits.most_in_a_row} times in a row")
    with tempfile.TemporaryDirectory(dir=store.workspace.home) as folder:
        store.restore({"train": next(iter(theirs.values()), "")}, Path(folder))
        new, gone = compare(Path(folder, "train"), train, continues.key)
    if gone:
        return Parent(f"{gone} of the examples that trained {called} no longer train")
    if new > limits.most_new:
        return Parent(f"{new} examples are new or corrected, which is over {limits.most_new}")
    reason = f"{called}, with {new} new or corrected examples"
    return _pinned(registry, store, stage, champion.tags["digest"], reason)


def _pinned(registry: Registry, store: Store, stage: Stage, digest: str, reason: str) -> Parent:
    """The registry has a copy of the model, in case the cache and the remote have lost theirs."""
    assert (continues := stage.meta.continues)
    same = (v for v in registry.versions(continues.name) if v.tags["digest"] == digest)
    store.restore({stage.outs[0]: digest}, stage.root, lambda: map(registry.model_folder, same))
    return Parent(reason, digest)


def compare(old: Path, new: Path, key: Sequence[str]) -> tuple[int, int]:
    """How many lines are new, and how many are gone with no new line to correct them."""
    before, after = (set(filter(None, path.read_bytes().splitlines())) for path in (old, new))
    corrected = {_key(line, key) for line in after - before}
    return len(after - before), sum(_key(line, key) not in corrected for line in before - after)


def _key(line: bytes, key: Sequence[str]) -> bytes | tuple[str, ...]:
    """The wording of those fields of a JSON line. Any other line stands for itself."""
    try:
        row = json.loads(line)
        return tuple(wording(str(row.get(name, ""))) for name in key) or line
    except (ValueError, AttributeError):
        return line
