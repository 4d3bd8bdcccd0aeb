"""The file that makes a folder of weights a model: what it is, and how to read it."""

from importlib import metadata
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json

FILE = "embodiflow.json"
FORMAT = 1
PACKAGES = ("embodiflow", "torch", "transformers", "tokenizers", "safetensors", "numpy", "minigrid")


def write_manifest(folder: Path, model: str, **fields: Any) -> None:
    import torch

    from embodiflow.learning.runtime import Runtime

    runtime = Runtime.detect()
    installed = (found for name in PACKAGES for found in metadata.distributions(name=name))
    trained_with = {
        "packages": {package.name: package.version for package in installed},
        "device": runtime.device.type,
        "precision": str(runtime.dtype).removeprefix("torch."),
        "threads": torch.get_num_threads(),
    }
    manifest = {"format": FORMAT, "model": model, **fields, "trained_with": trained_with}
    write_json(folder / FILE, manifest)


def read_manifest(folder: Path, model: str | None = None) -> dict[str, Any]:
    if not (folder / FILE).exists():
        raise EmbodiflowError(f"{folder} is not an embodiflow model: it has no {FILE}")
    manifest: dict[str, Any] = read_json(folder / FILE)
    if manifest["format"] > FORMAT:
        raise EmbodiflowError(
            f"this model is in format {manifest['format']}, and this release reads up to "
            f"{FORMAT}: upgrade embodiflow"
        )
    if model and manifest["model"] != model:
        raise EmbodiflowError(f"{folder} holds {manifest['model']}, not {model}")
    return manifest
