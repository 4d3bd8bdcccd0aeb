from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import gymnasium

from embodiflow.files import write_json
from embodiflow.follower.agent import Follower
from embodiflow.follower.evaluation import PARAPHRASED, RARE_COLORS, TRIALS, trial
from embodiflow.follower.model import FollowerModel
from embodiflow.follower.reading import REFUSALS
from embodiflow.learning.job import Job
from embodiflow.studies.follower.bot import bot_episodes

LEVELS = {
    "BabyAI-GoToLocal-v0": TRIALS,
    "BabyAI-PickupLoc-v0": TRIALS,
    "BabyAI-PutNextLocal-v0": TRIALS,
    "BabyAI-GoTo-v0": TRIALS[:1],
    "BabyAI-Synth-v0": TRIALS[:1],
    "BabyAI-BossLevel-v0": (*TRIALS, PARAPHRASED, RARE_COLORS),
}


def run(job: Job, model: Path, episodes: int, others: int, results: Path) -> None:
    """Try the main levels beside the bot, and play `others` episodes of each other level."""
    follower = FollowerModel.load(model).follower()
    levels = {
        env: _level(follower, env, LEVELS[env], range(episodes))
        for env in job.each("level", LEVELS, len(LEVELS))
    }
    rest = sorted(env for env in gymnasium.registry.keys() - LEVELS if env.startswith("BabyAI-"))
    won = {
        env: sum(each.success for each in trial("success", follower, env, range(others)))
        for env in job.each("other level", rest, len(rest))
    }
    other = {"levels": len(rest), "episodes": others * len(rest), "won": sum(won.values())}
    lost = {env: others - wins for env, wins in won.items() if wins < others}
    write_json(results, {"episodes": episodes, **levels, "other levels": other | {"lost": lost}})


def _level(
    follower: Follower, env: str, trials: Sequence[str], seeds: Sequence[int]
) -> dict[str, Any]:
    played = {name: list(trial(name, follower, env, seeds)) for name in trials}
    played["bot_success"] = list(bot_episodes(env, seeds))
    found = {name: _mean(100 * each.success for each in some) for name, some in played.items()}
    agents = [name for name in ("success", "learned_success", "bot_success") if name in played]
    # Steps compare only where all of them won.
    won = [n for n in range(len(seeds)) if all(played[name][n].success for name in agents)]
    for name in agents:
        found[name.replace("success", "steps")] = _mean(len(played[name][n].actions) for n in won)
    refused = {name: sum(e.reason in REFUSALS for e in played[name]) for name in trials}
    return found | {"refused": refused}


def _mean(values: Iterable[float]) -> float | None:
    return round(float(mean(found)), 1) if (found := list(values)) else None
