from pathlib import Path

from embodiflow.goals.config import FetchConfig
from embodiflow.household.benchmark import Benchmark


def run(fetch: FetchConfig, out: Path) -> None:
    """Keep VirtualHome's simulator and scenes with the workspace's data.

    They stay in their wheel, whose hash is checked again each time before its code runs.
    """
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(Benchmark.open(fetch).content if fetch.every else b"")
