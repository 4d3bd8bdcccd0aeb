from pathlib import Path

from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval
from embodiflow.policy.evaluation import Record
from embodiflow.policy.ulps import UlpsPolicy
from embodiflow.reports import replay

SHOWN_STEPS = 60


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test layouts: guided, the prior alone, and the agent before and after PPO."""
    policy, split = UlpsPolicy.load(model), Split.load(test)
    players = {
        "ulps": policy,
        "prior": policy.guided(rule="prior"),
        "agent": policy.guided(rule="agent"),
        "untrained_agent": policy.guided(rule="agent").untrained(job.seed),
    }
    metrics: dict[str, float] = {}
    intervals = {}
    for name, player in players.items():
        # An untrained agent takes the whole time limit, so a sample has to do for it.
        seeds = split.seeds[:100] if name == "untrained_agent" else split.seeds
        record = Record.of(job.each(f"{name} episode", player.play(split.env, seeds), len(seeds)))
        intervals[name] = with_interval(record.success)
        prefix = "test" if name == "ulps" else f"test_{name}"
        metrics |= {f"{prefix}_{key}": value for key, value in record.metrics().items()}
        metrics[f"{prefix}_examples"] = len(seeds)
        metrics[f"{prefix}_steps_over_optimal_examples"] = len(record.steps_over_optimal)
    job.finish(metrics)
    job.attach("intervals.json", intervals)
    [shown] = policy.play(split.env, split.seeds[:1], SHOWN_STEPS)
    job.attach("episode.gif", replay.as_gif(split.env, shown))
