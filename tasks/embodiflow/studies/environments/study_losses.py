from dataclasses import replace
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.evaluation import Record, expert_steps
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy


def run(job: Job, ppo: PpoConfig, prior: Path, data: Path, results: Path) -> None:
    """What the agent can do alone if it learns by only one of PPO and imitation."""
    train, test = Split.load(data / "train.json"), Split.load(data / "test.json")
    model, found = Prior.load(prior), {}
    experts = expert_steps(test.env, test.seeds, test.view)
    for name, config in {
        "ppo only": replace(ppo, distill_weight=0),
        "imitation only": replace(ppo, policy_weight=0),
    }.items():
        policy = UlpsPolicy.create(
            model, config.guidance, config.hidden_size, train.env, job.seed, train.view
        )
        train_ppo(policy, train.seeds, config, Job(job.seed))
        played = policy.guided(rule="agent").play(test.env, test.seeds)
        found[name] = Record.of(played, experts).metrics()
    write_json(results, found)
