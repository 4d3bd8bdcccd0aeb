from pathlib import Path

from embodiflow.follower.demonstrations import Episodes
from embodiflow.follower.model import Follower, reworded, shuffled
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test episodes with their own missions, reworded ones, and each other's."""
    follower, episodes = Follower.load(model), Episodes.load(test)
    wordings = {
        "success": None,
        "reworded_success": reworded("test"),
        "shuffled_success": shuffled(),
    }
    intervals = {name: with_interval(follower.success(episodes, w)) for name, w in wordings.items()}
    metrics = {f"test_{name}": value for name, (value, _, _) in intervals.items()}
    job.finish(metrics | {"test_examples": len(episodes.envs) * len(episodes.seeds)})
    job.attach("intervals.json", intervals)
