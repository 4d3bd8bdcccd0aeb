from pathlib import Path

from embodiflow.follower.config import FollowerPolicyConfig
from embodiflow.follower.demonstrations import load_demonstrations
from embodiflow.follower.policy import trained_policy
from embodiflow.learning.job import Job


def run(job: Job, follower_policy: FollowerPolicyConfig, train: Path, out: Path) -> None:
    """Train the follower's learned policy on the demonstrations."""
    trained_policy(load_demonstrations(train), follower_policy, job).save(out)
    job.finish({"final_loss": job.curves[-1]["loss"]})
