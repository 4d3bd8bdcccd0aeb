"""A trained model as an MLflow model: its files, its code, its signature and its requirements."""

import shutil
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from mlflow import pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, DataType, Schema, TensorSpec
from mlflow.types.schema import AnyType, Array

from embodiflow.files import write_json
from embodiflow.hosting.checksum import checksum
from embodiflow.hosting.client import RECORD, Hosted
from embodiflow.ops.release.code import Code

FORMAT = 2
_TYPES = {
    "str": DataType.string,
    "int": DataType.long,
    "float": DataType.double,
    "bool": DataType.boolean,
}


@contextmanager
def packaged(model: Path, kind: str, code: Code, target: Path) -> Iterator[Hosted]:
    """Make `target` an MLflow model from code, with no pickle. Meanwhile, its kind can be asked."""
    draft = target.with_name("draft")
    code.copy_to(draft / "code")
    artifact = draft / "artifacts" / f"model{model.suffix if model.is_file() else ''}"
    artifact.parent.mkdir()
    model.rename(artifact)
    path, sums = (
        artifact.relative_to(draft).as_posix(),
        {"code": checksum(draft / "code", without="*.pyc")},
    )
    record = {"format": FORMAT, "kind": kind, "model": path, "digest": checksum(artifact), **sums}
    write_json(draft / RECORD, record)
    with closing(Hosted(draft)) as hosted:
        yield hosted
    with warnings.catch_warnings(action="ignore"):  # Of an input example: the signature is given.
        pyfunc.save_model(
            str(target),
            python_model=str(Path(__file__).with_name("pyfunc_model.py")),
            artifacts={"model": str(artifact)},
            signature=_signature(**hosted.contract["signature"]),
            pip_requirements=[
                f"{name}=={v.partition('+')[0]}" for name, v in code.packages.items()
            ],
        )
    for part in ("code", RECORD):
        shutil.move(draft / part, target)


def _signature(
    inputs: Mapping[str, str],
    outputs: Mapping[str, str],
    optional: list[str],
    vector: bool,
    plain: bool = False,
) -> ModelSignature:
    """A single column has no name, so that a request can be a plain list."""
    if plain:
        inputs, optional = dict(list(inputs.items())[:1]), []
    columns: list[Any] = [
        ColSpec(_type(kind), name if len(inputs) > 1 else None, name not in optional)
        for name, kind in inputs.items()
    ]
    answers: list[Any] = [ColSpec(_type(kind), name) for name, kind in outputs.items()]
    if vector:
        answers = [TensorSpec(np.dtype("float32"), (-1, -1))]
    return ModelSignature(Schema(columns), Schema(answers or [ColSpec(AnyType())]))


def _type(spelled: str) -> Any:
    if spelled.startswith("list[") and not isinstance(inner := _type(spelled[5:-1]), AnyType):
        return Array(inner)
    return _TYPES.get(spelled) or AnyType()
