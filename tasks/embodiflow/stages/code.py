from pathlib import Path

from embodiflow.params.checking import load_params
from embodiflow.stages.fingerprint import write_fingerprints


def run(out: Path) -> None:
    """Check every parameter, and list the code behind each stage."""
    load_params(Path())
    write_fingerprints(out)
