"""Agents that get no guidance and keep action values: tabular Q-learning, and DQN.

Both see the whole state: the agent's square and heading, its hands and the doors.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import count

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.grid import envs
from embodiflow.grid.episodes import Episode, play
from embodiflow.grid.world import ACTIONS, CLOSED, LOCKED, OPEN, Scene
from embodiflow.studies.room.config import ValueConfig

Step = tuple[Scene, int, float, Scene, bool]  # Before, action, reward, after, and if that ends it.

HIDDEN_SIZE, BATCH_SIZE, SIDE_BY_SIDE = 64, 64, 5
STEPS_PER_UPDATE, UPDATES_PER_COPY = 4, 100
PRIORITY_EXPONENT, FIRST_CORRECTION = 0.6, 0.4


def q_learning(env: str, config: ValueConfig, seed: int) -> Iterator[Episode]:
    table: defaultdict[Scene, list[float]] = defaultdict(lambda: [0.0] * len(ACTIONS))
    for episode in _explore(env, lambda scenes: [table[s] for s in scenes], config, seed, 1):
        # Backwards, so that a reward reaches the start of its episode at once.
        for before, action, reward, after, ended in reversed(_steps(episode)):
            target = reward + (0 if ended else config.gamma * max(table[after]))
            table[before][action] += config.learning_rate * (target - table[before][action])
        yield episode


class Dueling(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(inputs, HIDDEN_SIZE),
            nn.ReLU(),
            nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE),
            nn.ReLU(),
            nn.Linear(HIDDEN_SIZE, 1 + len(ACTIONS)),
        )

    def forward(self, states: Tensor) -> Tensor:
        value, advantages = self.layers(states).split([1, len(ACTIONS)], -1)
        return value + advantages - advantages.mean(-1, keepdim=True)


class Replay:
    """Prioritised replay (Schaul et al., 2016), in proportion to each step's last error."""

    def __init__(self, seed: int) -> None:
        self.steps: list[tuple[np.ndarray, int, float, np.ndarray, bool]] = []
        self.priorities = np.empty(0)
        self._rng = np.random.default_rng(seed)

    def add(self, steps: Sequence[Step]) -> None:
        self.steps += [(_one_hot(s), a, r, _one_hot(after), end) for s, a, r, after, end in steps]
        highest = self.priorities.max(initial=1)
        self.priorities = np.append(self.priorities, [highest] * len(steps))

    def sample(self, correction: float) -> tuple[np.ndarray, Tensor, list[Tensor]]:
        """Which steps, the weights that undo their over-sampling, and their fields as columns."""
        ends = self.priorities.cumsum()
        rows = ends.searchsorted(self._rng.random(BATCH_SIZE) * ends[-1])
        weights = torch.from_numpy(self.priorities[rows] ** -correction).float()
        columns = zip(*(self.steps[row] for row in rows), strict=True)
        return rows, weights / weights.max(), [torch.from_numpy(np.array(c)) for c in columns]


def dqn(env: str, config: ValueConfig, seed: int) -> Iterator[Episode]:
    """Double and dueling, with prioritised replay."""
    torch.manual_seed(seed)
    network = Dueling(len(_one_hot(envs.reset(envs.make(env), 0))))
    slow, replay, updates = deepcopy(network), Replay(seed), count(1)
    optimizer = torch.optim.Adam(network.parameters(), config.learning_rate, fused=True)

    def values(scenes: list[Scene]) -> list[list[float]]:
        return network(torch.from_numpy(np.stack(list(map(_one_hot, scenes))))).tolist()

    def update(correction: float) -> None:
        rows, weights, (before, action, reward, after, ended) = replay.sample(correction)
        with torch.no_grad():
            later = slow(after).gather(1, network(after).argmax(1, keepdim=True))[:, 0]
            target = reward.float() + config.gamma * later * ~ended
        value = network(before).gather(1, action[:, None])[:, 0]
        optimizer.zero_grad()
        (weights * F.smooth_l1_loss(value, target, reduction="none")).mean().backward()
        optimizer.step()
        replay.priorities[rows] = ((value.detach() - target).abs() + 1e-3) ** PRIORITY_EXPONENT
        if next(updates) % UPDATES_PER_COPY == 0:
            slow.load_state_dict(network.state_dict())

    for done, episode in enumerate(_explore(env, values, config, seed, SIDE_BY_SIDE)):
        replay.add(_steps(episode))
        for _ in range(len(episode.actions) // STEPS_PER_UPDATE):
            update(FIRST_CORRECTION + (1 - FIRST_CORRECTION) * done / config.episodes)
        yield episode


def _explore(
    env: str,
    values: Callable[[list[Scene]], list[list[float]]],
    config: ValueConfig,
    seed: int,
    width: int,
) -> Iterator[Episode]:
    """Epsilon-greedy, with ties broken at random. Epsilon falls from 1 to `least_epsilon`."""
    rng = random.Random(seed)

    def choose(episode: Episode, row: list[float]) -> int:
        epsilon = max(config.least_epsilon, 1 - episode.seed / config.exploring_episodes)
        least = min(row) if rng.random() < epsilon else max(row)
        return rng.choice([action for action, value in enumerate(row) if value >= least])

    def act(episodes: list[Episode]) -> list[int]:
        return list(map(choose, episodes, values([episode.scenes[-1] for episode in episodes])))

    return play(env, range(config.episodes), act, width=width)


def _steps(episode: Episode) -> list[Step]:
    ends = [False] * (len(episode.actions) - 1) + [not episode.timed_out]
    scenes = episode.scenes
    return list(zip(scenes[:-1], episode.actions, episode.rewards, scenes[1:], ends, strict=True))


def _one_hot(scene: Scene) -> np.ndarray:
    world, (cell, heading, holding, doors, _) = scene
    y, x = divmod(cell, world.width)
    choices = [(x, world.width), (y, world.height), (heading, 4), (bool(holding), 2)]
    choices += [((OPEN, CLOSED, LOCKED).index(door), 3) for door in doors]
    return np.array([which == each for which, size in choices for each in range(size)], np.float32)
