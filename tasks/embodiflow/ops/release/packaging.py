"""A saved model as an MLflow pyfunc: its signature and its requirements."""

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
from embodiflow.sources import PACKAGE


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
        python_model=str(PACKAGE / "ops/release/pyfunc_model.py"),
        artifacts={"model": str(artifact)},
        code_paths=[str(PACKAGE)],
        signature=signature(manifest),
        pip_requirements=pinned,
    )
    shutil.rmtree(target / "code" / "embodiflow" / "template")
