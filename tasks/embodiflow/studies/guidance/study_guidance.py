from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from embodiflow.files import write_json
from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.learning.measures import over_seeds
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.evaluation import Record, expert_steps
from embodiflow.policy.guidance import Adviser
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy

RULES = ("prior", "entropy", "returns")


def run(
    job: Job, ppo: PpoConfig, prior: Path, data: Path, seeds: int, starts: int, results: Path
) -> None:
    """Train and play under each guidance rule, with one pass of the prior and with several."""
    model, train = Prior.load(prior), Split.load(data / "train.json")
    held_out = {n: Split.load(data / f"{n}.json").seeds[:starts] for n in ("validation", "test")}
    experts = {name: expert_steps(train.env, some, train.view) for name, some in held_out.items()}
    found: defaultdict[str, list[dict[str, float]]] = defaultdict(list)
    for seed in job.each("seed", range(job.seed + 1, job.seed + 1 + seeds), seeds):
        for name, policy in _policies(model, train, ppo, seed):
            figures = _trained(policy, train, ppo, seed)
            for split, some in held_out.items():
                record = Record.of(policy.play(train.env, some, seed=seed), experts[split])
                figures |= {f"{split}_{key}": value for key, value in record.metrics().items()}
            found[name].append(figures)
    sizes = {f"{name}_starts": len(some) for name, some in held_out.items()}
    write_json(
        results, {"view": train.view, **sizes} | {k: over_seeds(v) for k, v in found.items()}
    )


def _policies(
    prior: Prior, train: Split, ppo: PpoConfig, seed: int
) -> Iterator[tuple[str, UlpsPolicy]]:
    """Those of one seed share what the prior has already said of a text."""
    shared = Adviser(prior, ppo.guidance)
    for passes, dropout in ("one pass", 0.0), ("dropout passes", ppo.guidance.dropout):
        for rule in RULES:
            adviser = shared.changed(rule=rule, dropout=dropout)
            policy = UlpsPolicy.create(
                prior, adviser.config, ppo.hidden_size, train.env, seed, train.view
            )
            yield f"{rule}, {passes}", replace(policy, adviser=adviser)


def _trained(policy: UlpsPolicy, train: Split, ppo: PpoConfig, seed: int) -> dict[str, float]:
    """The paper's measure: all of the training episodes, in which every action is drawn."""
    train_ppo(policy, train.seeds, ppo, job := Job(seed, quiet=True))
    keys = ("success", "steps", "weight")
    return {f"training_{key}": fmean(point[key] for point in job.curves) for key in keys}
