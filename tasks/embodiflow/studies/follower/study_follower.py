from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import gymnasium

from embodiflow.files import write_json
from embodiflow.follower.agent import Follower
from embodiflow.follower.episodes import Played
from embodiflow.follower.evaluation import RARE_COLORS, TRIALS, trial
from embodiflow.follower.model import FollowerModel
from embodiflow.learning.job import Job
from embodiflow.studies.follower.bot import bot_episodes

LEVELS = ("GoToLocal", "PickupLoc", "PutNextLocal", "GoTo", "Synth", "BossLevel")


def run(job: Job, model: Path, episodes: int, others: int, results: Path) -> None:
    """Play the main levels in every way, and `others` episodes of each other level as it is."""
    follower = FollowerModel.load(model).follower()
    main = [f"BabyAI-{level}-v0" for level in LEVELS]
    levels = {
        env: _level(follower, env, range(episodes)) for env in job.each("level", main, len(main))
    }
    rest = sorted(
        env for env in gymnasium.registry if env.startswith("BabyAI-") and env not in main
    )
    won = {
        env: sum(each.success for each in trial("success", follower, env, range(others)))
        for env in job.each("other level", rest, len(rest))
    }
    other = {"levels": len(rest), "episodes": others * len(rest), "won": sum(won.values())}
    lost = {env: others - wins for env, wins in won.items() if wins < others}
    write_json(results, {"episodes": episodes, **levels, "other levels": other | {"lost": lost}})


def _level(follower: Follower, env: str, seeds: Sequence[int]) -> dict[str, Any]:
    played = {name: list(trial(name, follower, env, seeds)) for name in (*TRIALS, RARE_COLORS)}
    played["bot_success"] = list(bot_episodes(env, seeds))
    found = {name: _mean(100 * each.success for each in some) for name, some in played.items()}
    agents = [played[f"{prefix}success"] for prefix in ("", "learned_", "bot_")]
    # Steps compare only where all three won.
    won = [three for three in zip(*agents, strict=True) if all(each.success for each in three)]
    for index, prefix in enumerate(("", "learned_", "bot_")):
        found[f"{prefix}steps"] = _steps(three[index] for three in won)
    return found


def _steps(episodes: Iterable[Played]) -> float | None:
    return _mean(len(each.actions) for each in episodes)


def _mean(values: Iterable[float]) -> float | None:
    return round(float(mean(found)), 1) if (found := list(values)) else None
