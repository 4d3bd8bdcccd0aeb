from pathlib import Path

from embodiflow.files import write_json
from embodiflow.follower.config import DemonstrationsConfig
from embodiflow.follower.demonstrations import demonstrate, held_out
from embodiflow.learning.job import Job


def run(job: Job, demonstrations: DemonstrationsConfig, out: Path) -> None:
    """Let the teacher play BabyAI missions, and set other episodes aside."""
    played = demonstrate(demonstrations, job)
    write_json(out / "train.json", played, indent=None)
    for split in ("validation", "test"):
        held_out(demonstrations, split).save(out / f"{split}.json")
    job.finish({"states": sum(len(each.steps) for each in played)})
