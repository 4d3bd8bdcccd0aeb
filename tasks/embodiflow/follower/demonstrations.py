"""The teacher's demonstrations of BabyAI missions, played on the agent's own map."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from embodiflow.files import read_json
from embodiflow.follower.config import DemonstrationsConfig
from embodiflow.follower.episodes import Episodes
from embodiflow.follower.progress import Progress
from embodiflow.grid import envs
from embodiflow.grid.agent_map import AgentMap
from embodiflow.grid.babyai import Level
from embodiflow.grid.tasks import Description, Mission, Task
from embodiflow.grid.teacher import choose
from embodiflow.grid.world import DROP, FORWARD, LEFT, PICKUP, RIGHT
from embodiflow.learning.job import Job, stable_hash

FIRST_SEEDS = {"test": 0, "validation": 10**6, "train": 2 * 10**6}
DETOURS = (LEFT, RIGHT, FORWARD, PICKUP, DROP)  # Toggling can destroy a box.
MAX_STEPS = 400


class Step(NamedTuple):
    view: str  # The observation's image, a digit for each number.
    direction: int
    best: list[int]  # The teacher's equally good actions.
    taken: int


class Demonstration(NamedTuple):
    mission: Mission
    steps: list[Step]

    def replay(self) -> Iterator[tuple[Progress, list[int]]]:
        """The agent's state before each step, with the teacher's actions."""
        progress = Progress(AgentMap(_observation(self.steps[0])), self.mission)
        yield progress, self.steps[0].best
        for before, step in zip(self.steps, self.steps[1:], strict=False):
            progress.update(before.taken, _observation(step))
            yield progress, step.best


def held_out(config: DemonstrationsConfig, split: str) -> Episodes:
    first = FIRST_SEEDS[split]
    return Episodes(list(config.envs), list(range(first, first + config.held_out_episodes)))


def demonstrate(config: DemonstrationsConfig, job: Job) -> list[Demonstration]:
    levels, found, lead = list(map(Level, config.envs)), [], Counter[Level]()
    for number in job.each("episode", range(config.episodes), config.episodes):
        level, seed = levels[number % len(levels)], FIRST_SEEDS["train"] + number
        found.append(_play(level, seed, config.detours, random.Random(stable_hash(job.seed, seed))))
        lead[level] += 1 if level.won else -1
    for level in levels:
        if lead[level] < 0:
            raise envs.unsupported(level.env, "the teacher loses most of its episodes")
    return [each for each in found if each.steps]


def _play(level: Level, seed: int, detours: float, rng: random.Random) -> Demonstration:
    """Random detours lead to states that a learner's mistakes would."""
    observation = level.reset(seed)
    progress, steps = Progress(AgentMap(observation), mission := level.true_mission()), list[Step]()
    while progress.left and not level.over and len(steps) < MAX_STEPS:
        if not (chosen := choose(progress.board, progress.left[0][:1])):
            break
        action = rng.choice(DETOURS if rng.random() < detours else chosen[1].actions)
        view = (observation["image"] + ord("0")).tobytes().decode()
        steps.append(Step(view, int(observation["direction"]), chosen[1].actions, action))
        progress.update(action, observation := level.step(action)[0])
    return Demonstration(mission, steps)


def load_demonstrations(path: Path) -> list[Demonstration]:
    def task(verb: str, thing: list[Any], beside: list[Any] | None) -> Task:
        return Task(verb, Description(*thing), Description(*beside) if beside else None)

    return [
        Demonstration([[task(*t) for t in stage] for stage in mission], [Step(*s) for s in steps])
        for mission, steps in read_json(path)
    ]


def _observation(step: Step) -> dict[str, Any]:
    numbers = np.frombuffer(step.view.encode(), np.uint8) - ord("0")
    side = round((len(numbers) / 3) ** 0.5)
    return {"image": numbers.reshape(side, side, 3), "direction": step.direction}
