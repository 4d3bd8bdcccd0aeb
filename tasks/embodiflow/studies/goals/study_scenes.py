from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data import eai


def run(fetch: FetchConfig, out: Path) -> None:
    """Each example's whole scene, and what is known at the start about its relevant objects."""
    write_json(out, eai.scenes(fetch), indent=None)
