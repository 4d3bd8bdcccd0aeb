from dataclasses import replace
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.learning.job import Job
from embodiflow.policy.config import EnvStudyConfig, PpoConfig, PriorConfig
from embodiflow.policy.evaluation import Record
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.policy.ulps import UlpsPolicy


def run(
    job: Job,
    oracle: OracleConfig,
    prior: PriorConfig,
    ppo: PpoConfig,
    env_study: EnvStudyConfig,
    env: str,
    results: Path,
) -> None:
    """The policy's own stages in another environment, with fewer episodes."""
    oracle = replace(oracle, env=env, test_layouts=env_study.test_layouts)
    train, validation, test = collect(oracle, job.seed).values()
    model = Prior.create(prior.backbone, job.seed)
    train_prior(model, train, validation.states, prior, job)
    policy = UlpsPolicy.create(model.frozen(), ppo.guidance, ppo.hidden_size, env, job.seed)
    train_ppo(policy, train.seeds, replace(ppo, episodes=env_study.episodes), Job(job.seed))
    policy = policy.guided(dropout=ppo.service_dropout)
    played = {
        name: {"starts": len(split.seeds)} | Record.of(policy.play(env, split.seeds)).metrics()
        for name, split in {"validation": validation, "test": test}.items()
    }
    write_json(results, {"train_states": len(train.states), **played})
