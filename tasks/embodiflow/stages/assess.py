from dataclasses import asdict
from pathlib import Path

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.files import write_json
from embodiflow.learning.manifest import read_manifest
from embodiflow.stages.catalog import KINDS


def run(model: Path, validation: Path, out: Path) -> None:
    """For the gate: a saved model's score on each validation example, or what is wrong with it."""
    try:
        kind = KINDS[read_manifest(model)["model"]]
        measure = kind.measure(kind.load(model), validation)
    except Exception as error:
        if isinstance(error, DownloadError | MemoryError) or "out of memory" in str(error):
            raise  # The machine's fault, and no verdict on the model.
        write_json(out, {"broken": f"{type(error).__name__}: {error}"})
        return
    if not sum(measure.possible):
        raise EmbodiflowError(f"{validation.name} has too few examples to measure {kind.metric}")
    write_json(out, {"metric": kind.metric, "measure": asdict(measure)})
