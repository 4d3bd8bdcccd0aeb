from pathlib import Path

from embodiflow.stages.fingerprint import write_fingerprints
from embodiflow.stages.params import load_params


def run(out: Path) -> None:
    """Check every parameter, and list the code behind each stage."""
    load_params(Path())
    write_fingerprints(out)
