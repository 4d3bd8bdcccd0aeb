from pathlib import Path
from statistics import fmean

from embodiflow.grid.episodes import optimal_steps
from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.policy.ulps import UlpsPolicy


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test layouts: guided, the prior alone, and the agent before and after PPO."""
    policy, split = UlpsPolicy.load(model), Split.load(test)
    players = {
        "": policy,
        "prior_": policy.with_rule("prior"),
        "agent_": policy.with_rule("agent"),
        "untrained_agent_": policy.with_rule("agent").untrained(job.seed),
    }
    metrics = {}
    for name, player in players.items():
        episodes = job.each(f"{name}episode", player.play(split.env, split.seeds), len(split.seeds))
        ratios = [len(e.actions) / optimal_steps(e) for e in episodes if e.success]
        metrics[f"test_{name}success"] = 100 * len(ratios) / len(split.seeds)
        if ratios:
            metrics[f"test_{name}steps_over_optimal"] = fmean(ratios)
    job.finish(metrics)
