"""A saved model as an MLflow pyfunc: its signature, its requirements and its card."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from mlflow import pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, DataType, Schema, TensorSpec
from mlflow.types.schema import AnyType, Array

from embodiflow.learning.manifest import read_manifest
from embodiflow.stages.fingerprint import PACKAGE

LIMITS = {
    "goal-interpreter": "It is often wrong on tasks that it was not trained on. It can only use "
    "states, relations and actions from its training. It holds its training examples as text.",
    "action-prior": "It needs the whole grid to be visible, and knows the one environment that it "
    "was trained on.",
    "ulps-policy": "It needs the whole grid to be visible, and knows the one environment that it "
    "was trained on.",
    "instruction-encoder": "Its vectors cannot be compared with those of another version. It "
    "learned who goes where from model-written commands.",
    "instruction-follower": "It goes to or picks up one object in an 8x8 room that it sees whole, "
    "and moves nothing out of its way.",
}


def signature(manifest: Mapping[str, Any]) -> ModelSignature:
    text, number = DataType.string, DataType.double
    optional = partial(ColSpec, text, required=False)
    inputs: list[Any] = [ColSpec(text)]
    outputs: list[Any] = [ColSpec(DataType.long, "action"), ColSpec(Array(number), "probabilities")]
    match manifest["model"]:
        case "goal-interpreter":
            inputs = [ColSpec(text, "instruction"), optional("objects"), optional("title")]
            outputs = [ColSpec(AnyType())]
        case "instruction-encoder":
            outputs = [TensorSpec(np.dtype("float32"), (-1, manifest["size"]))]
        case "instruction-follower":
            whole = Array(DataType.long)
            inputs = [ColSpec(text, "mission"), ColSpec(Array(whole), "objects")]
            inputs += [ColSpec(whole, "start"), ColSpec(whole, "pose")]
    return ModelSignature(Schema(inputs), Schema(outputs))


def save_pyfunc(model: Path, target: Path) -> None:
    """A model from code, with embodiflow's own source inside and no pickle."""
    manifest = read_manifest(model)
    packages = manifest["trained_with"]["packages"]
    pinned = [
        f"{name}=={v.partition('+')[0]}" for name, v in packages.items() if name != "embodiflow"
    ]
    artifact = model.rename(target.with_name("model"))
    pyfunc.save_model(
        str(target),
        python_model=str(PACKAGE / "ops" / "pyfunc_model.py"),
        artifacts={"model": str(artifact)},
        code_paths=[str(PACKAGE)],
        signature=signature(manifest),
        pip_requirements=pinned,
    )
    shutil.rmtree(target / "code" / "embodiflow" / "template")


def model_card(name: str, origin: Mapping[str, Any], metrics: Mapping[str, float]) -> str:
    base = origin["base_model"]
    stages = origin["stages"].values()
    data = {p: h for s in stages for p, h in s["deps"].items() if p.endswith((".jsonl", ".json"))}
    return "\n".join(
        [
            f"Trained from `{base['name']}` ({base['revision'] or 'weights included'}).",
            f"The workspace's commit is `{origin['commit']}`.",
            "\n#### Metrics\n",
            *(f"- {key}: {value:g}" for key, value in metrics.items()),
            "\n#### Data\n",
            *(f"- `{path}`: `{digest}`" for path, digest in data.items()),
            "\n#### Limits\n",
            LIMITS[name],
        ]
    )
