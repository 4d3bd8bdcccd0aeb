from dataclasses import replace
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.learning.job import Job
from embodiflow.policy.config import PpoConfig, PriorConfig
from embodiflow.policy.evaluation import Record
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.policy.ulps import UlpsPolicy


def run(
    job: Job, oracle: OracleConfig, prior: PriorConfig, ppo: PpoConfig, env: str, results: Path
) -> None:
    """The policy's own stages, with nothing changed but the environment."""
    train, validation, test = collect(replace(oracle, env=env), job.seed).values()
    model = Prior.create(prior.backbone, job.seed)
    train_prior(model, train, validation.states, prior, job)
    policy = UlpsPolicy.create(model.frozen(), ppo.guidance, ppo.hidden_size, env, job.seed)
    train_ppo(policy, train.seeds, ppo, Job(job.seed))
    players = {"ulps": policy, "agent alone": policy.with_rule("agent")}
    found = {name: Record.of(p.play(env, test.seeds)).metrics() for name, p in players.items()}
    write_json(results, {"train_states": len(train.states), "test_starts": len(test.seeds)} | found)
