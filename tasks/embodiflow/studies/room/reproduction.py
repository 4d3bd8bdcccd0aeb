"""The paper's comparison in its own room. As there, every training episode counts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from embodiflow.grid.episodes import Episode
from embodiflow.learning.job import Job
from embodiflow.learning.measures import over_seeds
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy
from embodiflow.studies.room.config import RoomStudyConfig, ValueConfig
from embodiflow.studies.room.value_learning import dqn, q_learning

Method = Callable[[int], Iterable[Episode]]  # From a seed to the episodes that it trains on.
Settings = Mapping[str, Method]  # One method under each of the settings that tuning may choose.

_prior = lru_cache(maxsize=1)(Prior.load)


@dataclass(frozen=True)
class Reproduction:
    env: str
    prior: Path
    ppo: PpoConfig
    config: RoomStudyConfig

    def methods(self) -> dict[str, Settings]:
        """The baselines that learn are tuned. ULPS is not."""

        def tuned(rule: str) -> Settings:
            return {
                f"learning rate {rate}": self._guided(rate, rule=rule, dropout=0.0)
                for rate in self.config.ppo_rates
            }

        return {
            "ulps": {"": self._guided()},
            "single pass": {"": self._guided(dropout=0.0)},
            "prior alone": {"": self._guided(rule="prior")},
            "uncalibrated": tuned("half"),
            "linear decay": tuned("decay"),
            "unguided ppo": tuned("agent"),
            "q-learning": self._valued(q_learning, self.config.q_rates),
            "dqn": self._valued(dqn, self.config.dqn_rates),
        }

    def ablation(self) -> dict[str, Settings]:
        return {
            f"dropout {dropout}, {passes} passes": {
                "": self._guided(dropout=dropout, passes=passes)
            }
            for dropout, passes in product(self.config.dropouts, self.config.passes)
        }

    def compare(self, methods: Mapping[str, Settings], job: Job) -> dict[str, Any]:
        """Choose each method's setting on the job's seed, and measure it on the seeds after."""
        seeds, results = range(job.seed + 1, job.seed + 1 + self.config.seeds), {}
        with Parallel(self.config.processes) as spread:
            for name, settings in job.each("method", methods.items(), len(methods)):
                chosen = next(iter(settings))
                if len(settings) > 1:
                    trials = spread(delayed(outcome)(m, job.seed) for m in settings.values())
                    chosen = list(settings)[np.argmax([trial["reward_auc"] for trial in trials])]
                runs = spread(delayed(outcome)(settings[chosen], seed) for seed in seeds)
                results[name] = over_seeds(runs) | ({"tuned": chosen} if chosen else {})
        return results

    def _guided(self, learning_rate: float | None = None, **guidance: Any) -> Method:
        guidance.setdefault("rule", "entropy")
        config = replace(
            self.ppo,
            guidance=replace(self.ppo.guidance, **guidance),
            learning_rate=learning_rate or self.ppo.learning_rate,
            episodes=self.config.episodes,
            distill_weight=0,
        )
        return partial(_ppo_episodes, self.env, self.prior, config)

    def _valued(self, method: Callable[..., Iterable[Episode]], rates: Sequence[float]) -> Settings:
        episodes, gamma = self.config.episodes, self.config.value_gamma
        return {
            f"learning rate {rate}, exploring for {length} episodes": partial(
                method, self.env, ValueConfig(episodes, rate, gamma, length, least_epsilon=0.02)
            )
            for rate, length in product(rates, self.config.exploring_episodes)
        }


def outcome(method: Method, seed: int) -> dict[str, float]:
    """Success in percent, the area under the returns, and the mean length of a win."""
    played = [(e.success, len(e.actions), sum(e.rewards)) for e in method(seed)]
    wins = [steps for success, steps, _ in played if success]
    auc = float(np.trapezoid([reward for _, _, reward in played]))
    found = {"success": 100 * len(wins) / len(played), "reward_auc": auc}
    return found | ({"steps": fmean(wins)} if wins else {})


def _ppo_episodes(env: str, prior: Path, config: PpoConfig, seed: int) -> list[Episode]:
    policy = UlpsPolicy.create(_prior(prior), config.guidance, config.hidden_size, env, seed)
    played: list[Episode] = []
    train_ppo(policy, [0], config, Job(seed, quiet=True), played.extend)
    return played
