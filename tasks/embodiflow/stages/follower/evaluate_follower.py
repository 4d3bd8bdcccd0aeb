from pathlib import Path

from embodiflow.follower.episodes import Episodes
from embodiflow.follower.evaluation import TRIALS, trial
from embodiflow.follower.model import FollowerModel
from embodiflow.learning.job import Job
from embodiflow.learning.measures import Measure, with_interval


def run(job: Job, model: Path, test: Path) -> None:
    """Play the test episodes: as they are, by the learned policy, reworded, and shuffled."""
    follower, episodes = FollowerModel.load(model).follower(), Episodes.load(test)
    intervals, levels = {}, {env: dict[str, float]() for env in episodes.envs}
    for name in job.each("trial", TRIALS, len(TRIALS)):
        scores: list[float] = []
        for env in episodes.envs:
            found = [100 * each.success for each in trial(name, follower, env, episodes.seeds)]
            levels[env][name], scores = Measure.mean(found).value, scores + found
        intervals[name] = with_interval(Measure.mean(scores))
    metrics = {f"test_{name}": value for name, (value, _, _) in intervals.items()}
    job.finish(metrics | {"test_examples": len(episodes.envs) * len(episodes.seeds)})
    job.attach("intervals.json", intervals)
    job.attach("levels.json", levels)
