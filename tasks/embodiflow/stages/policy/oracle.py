from pathlib import Path

from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.learning.job import Job


def run(job: Job, oracle: OracleConfig, out: Path) -> None:
    """Split the layouts, and label the states of an expert's episodes with every right action."""
    metrics: dict[str, float] = {}
    for name, split in collect(oracle, job.seed).items():
        split.save(out / f"{name}.json")
        metrics |= {f"{name}_states": len(split.states), f"{name}_layouts": len(split.seeds)}
    job.finish(metrics | {"own_view": int(split.view == "own")})
