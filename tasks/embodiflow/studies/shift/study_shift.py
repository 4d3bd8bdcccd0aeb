from dataclasses import replace
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.learning.job import Job
from embodiflow.policy.config import PpoConfig
from embodiflow.studies.shift.adaptation import Shift
from embodiflow.studies.shift.config import ShiftStudyConfig


def run(
    job: Job, ppo: PpoConfig, shift_study: ShiftStudyConfig, env: str, prior: Path, results: Path
) -> None:
    """Deploy the prior in another environment, and compare the ways of learning there."""
    own = shift_study.envs[env]
    ppo = replace(ppo, max_steps=own.max_steps, episodes_per_update=own.episodes_per_update)
    seeds = range(job.seed + 1, job.seed + 1 + own.seeds)
    write_json(results, Shift(env, prior, ppo, shift_study).compare(seeds))
