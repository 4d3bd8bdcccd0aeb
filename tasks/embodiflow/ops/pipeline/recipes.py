"""A model's recipe: all that goes into its weights, apart from its training examples.

A stage with `meta.continues` depends on a listing of the recipe. The hash of that one file then
says, to DVC and in a version's lineage, whether anything but the examples has changed.
"""

import hashlib
import json
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Graph, Stage, overlaps, with_ancestors
from embodiflow.ops.pipeline.imports import stage_code
from embodiflow.ops.pipeline.store import files_in, md5
from embodiflow.params.files import flattened, validated
from embodiflow.params.meta import Limits
from embodiflow.stages.fingerprint import FOLDER, Listing


def recipe_file(stage: Stage) -> str:
    return f"{FOLDER}/{stage.task_id}.txt"


def limits_of(stage: Stage) -> Limits:
    values = {key.rpartition(".")[2]: value for key, value in flattened(stage.params()).items()}
    return validated(Limits, values, stage.address, "params")


def training_file(graph: Graph, stage: Stage) -> str:
    """The examples of the model that a stage continues, if that stage is wired as it has to be."""
    assert (continues := stage.meta.continues)
    registered = (r for s in graph.values() if (r := s.meta.registers))
    train = next((r.train for r in registered if r.name == continues.name), None)
    if not train:
        fault = f"no stage registers {continues.name} with a `train` file"
    elif not {train, recipe_file(stage)} <= set(stage.deps):
        fault = f"its deps have to include {recipe_file(stage)} and {train}"
    elif len(stage.outs) != 1:
        fault = "it has to have one output, the folder for the parent"
    elif stage.address not in with_ancestors(graph, [continues.through]):
        fault = f"`through` has to name a stage that comes after it, not {continues.through!r}"
    else:
        return train
    raise EmbodiflowError(f"{stage.address} has `meta.continues`, but {fault}")


def recipe(root: Path, graph: Graph, stage: Stage) -> Listing:
    """A hash for each stage that trains the model afresh.

    The stages that make the examples are left out. So are those that read the parent and leave the
    training afresh to a later one: how a model is continued has no bearing on which model may be.
    """
    assert (continues := stage.meta.continues)
    train, before = training_file(graph, stage), with_ancestors(graph, [stage.address])
    made = [train, *(out for each in graph.values() for out in each.outs)]
    return {
        f"stage {address}": _digest(root, each, made)
        for address, each in with_ancestors(graph, [continues.through]).items()
        if address not in before
        and (address == continues.through or stage.address not in each.upstream)
    }


def _digest(root: Path, stage: Stage, made: list[str]) -> str:
    tracked = {path: digest for path, digest in stage.tracked.items() if path not in made}
    files = (
        file for name in {*stage.deps, *stage_code(root, stage)} for file in files_in(root / name)
    )
    sources = {
        name: md5(file)
        for file in files
        if not overlaps(name := str(file.relative_to(root)), [*made, *tracked])
        and "__pycache__" not in file.parts
    }
    parts = [stage.command, stage.params(), sources, tracked]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
