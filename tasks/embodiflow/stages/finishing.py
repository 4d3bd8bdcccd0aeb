"""Changing how a trained model answers, without loading it."""

import shutil
from pathlib import Path
from typing import Any

from embodiflow.files import write_json
from embodiflow.learning.manifest import FILE, read_manifest


def copy_model(model: Path, out: Path, **entries: Any) -> None:
    """Copy a saved model, with those entries of its manifest replaced."""
    manifest = read_manifest(model)
    # Contents alone, since DVC's copy may be read-only.
    shutil.copytree(model, out, copy_function=shutil.copyfile, dirs_exist_ok=True)
    write_json(out / FILE, manifest | entries)
