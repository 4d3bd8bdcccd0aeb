from pathlib import Path
from statistics import fmean

from embodiflow.grid.episodes import optimal_steps
from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.learning.measures import Measure, with_interval
from embodiflow.policy.ulps import UlpsPolicy


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test layouts: guided, the prior alone, and the agent before and after PPO."""
    policy, split = UlpsPolicy.load(model), Split.load(test)
    players = {
        "ulps": policy,
        "prior": policy.with_rule("prior"),
        "agent": policy.with_rule("agent"),
        "untrained_agent": policy.with_rule("agent").untrained(job.seed),
    }
    metrics, intervals = {}, {}
    for name, player in players.items():
        episodes = job.each(
            f"{name} episode", player.play(split.env, split.seeds), len(split.seeds)
        )
        ratios = [len(e.actions) / optimal_steps(e) if e.success else 0 for e in episodes]
        intervals[name] = with_interval(Measure.mean([100 * bool(ratio) for ratio in ratios]))
        prefix = "test" if name == "ulps" else f"test_{name}"
        metrics[f"{prefix}_success"] = intervals[name][0]
        if any(ratios):
            metrics[f"{prefix}_steps_over_optimal"] = fmean(filter(None, ratios))
    job.finish(metrics)
    job.attach("intervals.json", intervals)
