from dataclasses import replace
from pathlib import Path

from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval
from embodiflow.policy.evaluation import Record, expert_steps
from embodiflow.policy.ulps import UlpsPolicy
from embodiflow.reports import replay

SHOWN_STEPS = 60
# These play a sample of the starts. An untrained agent takes the whole time limit in each.
SAMPLES = {"untrained_agent": 50, "full_view": 200}


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test layouts: guided, the prior alone, and the agent before and after PPO."""
    policy, split = UlpsPolicy.load(model), Split.load(test)
    players = {
        "ulps": policy,
        "prior": policy.guided(rule="prior"),
        "agent": policy.guided(rule="agent"),
        "untrained_agent": policy.guided(rule="agent").untrained(job.seed),
    }
    if policy.view == "own":
        players["full_view"] = replace(policy, view="full")
    experts = expert_steps(split.env, split.seeds, policy.view)
    metrics: dict[str, float] = {}
    intervals = {}
    for name, player in players.items():
        seeds = split.seeds[: SAMPLES.get(name)]
        episodes = job.each(f"{name} episode", player.play(split.env, seeds), len(seeds))
        record = Record.of(episodes, experts)
        intervals[name] = with_interval(record.success)
        prefix = "test" if name == "ulps" else f"test_{name}"
        metrics |= {f"{prefix}_{key}": value for key, value in record.metrics().items()}
        metrics[f"{prefix}_examples"] = len(seeds)
        for expert, ratios in record.steps_over.items():
            metrics[f"{prefix}_steps_over_{expert}_examples"] = len(ratios)
    job.finish(metrics)
    job.attach("intervals.json", intervals)
    [shown] = policy.play(split.env, split.seeds[:1], SHOWN_STEPS)
    job.attach("episode.gif", replay.as_gif(split.env, shown))
