from pathlib import Path

from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy


def run(job: Job, ppo: PpoConfig, prior: Path, train: Path, out: Path) -> None:
    """Train the agent with PPO on the training layouts, guided by the prior."""
    split = Split.load(train)
    policy = UlpsPolicy.create(
        Prior.load(prior), ppo.guidance, ppo.hidden_size, split.env, job.seed, split.view
    )
    train_ppo(policy, split.seeds, ppo, job)
    policy.save(out, prior)
    job.finish({"final_success": job.curves[-1]["success"]})
