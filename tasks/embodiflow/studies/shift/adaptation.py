"""Learning in an environment that the prior was never taught, with no more oracle labels."""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from joblib import Parallel, delayed

from embodiflow.grid.episodes import Episode
from embodiflow.grid.trajectories import start_seeds
from embodiflow.learning.job import Job
from embodiflow.learning.measures import over_seeds
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.evaluation import Record, expert_steps
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy
from embodiflow.studies.shift.config import ShiftStudyConfig

WINDOW = 100  # Training episodes over which success is judged.
TARGET, MASTERY = 0.90, 0.99
TRAINING_STARTS = 1000
METHODS: dict[str, Any] = {
    "ulps, entropy rule": "entropy",
    "ppo alone": "agent",
    "ulps, returns rule": "returns",
}


@dataclass
class Progress:
    """Ends training at the last update within the budget, or when two windows show mastery."""

    budget: int
    steps_per_update: int  # At most.
    steps: int = 0
    steps_to_target: int | None = None
    _recent: deque[bool] = field(default_factory=lambda: deque([False] * 2 * WINDOW, 2 * WINDOW))

    def __call__(self, episodes: list[Episode]) -> bool:
        self.steps += sum(len(episode.actions) for episode in episodes)
        self._recent.extend(episode.success for episode in episodes)
        if self.steps_to_target is None and fmean(list(self._recent)[WINDOW:]) >= TARGET:
            self.steps_to_target = self.steps
        return self.steps + self.steps_per_update > self.budget or fmean(self._recent) >= MASTERY


@dataclass(frozen=True)
class Shift:
    env: str
    prior: Path
    ppo: PpoConfig
    config: ShiftStudyConfig

    def compare(self, seeds: range) -> dict[str, Any]:
        """Each method over the seeds, beside what it has before any learning."""
        runs = list(product(METHODS, seeds))
        found = Parallel(self.config.processes)(delayed(self.adapt)(*run) for run in runs)
        untrained = self._policy("ulps, returns rule", seeds[0])
        before = {
            "prior alone": untrained.guided(rule="prior"),
            "returns rule, untrained": untrained,
        }
        return {name: over_seeds([self._tested(policy)]) for name, policy in before.items()} | {
            method: over_seeds([f for (m, _), f in zip(runs, found, strict=True) if m == method])
            for method in METHODS
        }

    def adapt(self, method: str, seed: int) -> dict[str, float]:
        """Train, and count the steps. Never reaching the target counts as the whole budget."""
        policy, budget = self._policy(method, seed), self.config.steps
        progress = Progress(budget, self.ppo.episodes_per_update * self.ppo.max_steps)
        starts, job = start_seeds(self.env, "train", TRAINING_STARTS), Job(seed, quiet=True)
        train_ppo(policy, starts, replace(self.ppo, episodes=budget), job, progress)
        return self._tested(policy) | {
            "agent_success": self._tested(policy.guided(rule="agent"))["success"],
            "steps_to_90": progress.steps_to_target or budget,
            "steps": progress.steps,
            "final_weight": job.curves[-1]["weight"],
        }

    def _policy(self, method: str, seed: int) -> UlpsPolicy:
        # One pass: an exploring agent meets too many new states to give each of them eight.
        guidance = replace(self.ppo.guidance, rule=METHODS[method], dropout=0.0)
        return UlpsPolicy.create(
            Prior.load(self.prior), guidance, self.ppo.hidden_size, self.env, seed
        )

    def _tested(self, policy: UlpsPolicy) -> dict[str, float]:
        starts = start_seeds(self.env, "test", self.config.test_layouts)
        played = policy.play(self.env, starts, self.ppo.max_steps)
        return Record.of(played, expert_steps(self.env, starts, policy.view)).metrics()
