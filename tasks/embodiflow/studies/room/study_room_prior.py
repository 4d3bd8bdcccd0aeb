import time
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.grid.trajectories import collect
from embodiflow.learning.job import Job
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.studies.room.config import RoomStudyConfig


def run(job: Job, room_study: RoomStudyConfig, out: Path, results: Path) -> None:
    """Fine-tune the paper's prior on 8x4 rooms alone."""
    start, config = time.monotonic(), room_study.prior
    splits = collect(room_study.oracle, job.seed)
    prior = Prior.create(config.backbone, job.seed)
    train_prior(prior, splits["train"], splits["validation"].states, config, job)
    prior.save(out / "prior")
    for name, split in splits.items():
        split.save(out / f"{name}.json")
    sizes = {f"{name}_states": len(split.states) for name, split in splits.items()}
    write_json(results, sizes | {"seconds": round(time.monotonic() - start)})
