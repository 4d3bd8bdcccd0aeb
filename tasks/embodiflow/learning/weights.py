"""Reading tensors, with every name and shape checked."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from embodiflow.errors import EmbodiflowError


def check_file(path: Path) -> None:
    if not path.is_file():
        raise EmbodiflowError(f"{path} is missing")
    try:
        with safe_open(path, "pt"):
            pass
    except SafetensorError as error:
        raise EmbodiflowError(
            f"{path} is damaged ({error}). Delete it, and fetch or copy it again."
        ) from error


def load_into(tensors: Mapping[str, Tensor], path: Path) -> None:
    check_file(path)
    fill(tensors, load_file(path), str(path))


@torch.no_grad()
def fill(tensors: Mapping[str, Tensor], saved: Mapping[str, Tensor], source: str) -> None:
    """Copy `saved` into `tensors`, which it has to match exactly."""
    misshapen = (key for key in tensors if key in saved and tensors[key].shape != saved[key].shape)
    check_fit(source, tensors.keys() - saved.keys(), saved.keys() - tensors.keys(), misshapen)
    for key, tensor in tensors.items():
        tensor.copy_(saved[key])


def check_fit(
    source: str, missing: Iterable[str], unknown: Iterable[str], misshapen: Iterable[str]
) -> None:
    found = {"missing": missing, "unexpected": unknown, "of the wrong shape": misshapen}
    faults = [
        f"{len(names)} {fault}, such as {names[0]}"
        for fault, keys in found.items()
        if (names := sorted(keys))
    ]
    if faults:
        raise EmbodiflowError(
            f"the tensors of {source} do not fit its configuration: {'; '.join(faults)}"
        )
