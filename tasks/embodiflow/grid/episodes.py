"""Episodes in the real environment, played side by side so that a model sees them as a batch."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.config import View
from embodiflow.grid.game import Game
from embodiflow.grid.oracle import planner
from embodiflow.grid.own_view import OwnView
from embodiflow.grid.teacher import teach
from embodiflow.grid.text import describe
from embodiflow.grid.world import LEFT, Scene

MAX_EPISODES = 100_000


@dataclass
class Episode:
    seed: int
    env: Any  # Unwrapped. Another episode may take it over once this one has ended.
    scenes: list[Scene]  # Before each action, and after the last.
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    success: bool = False
    timed_out: bool = False
    notes: list[Any] = field(default_factory=list)  # Whatever the actor records at each step.
    view: OwnView | None = None  # Unless the actor is shown the whole grid.
    seen: list[str] = field(default_factory=list)  # The view's state beside each scene.

    @property
    def text(self) -> str:
        """The present state, as far as the actor may know it."""
        return self.view.text if self.view else describe(self.scenes[-1])

    @property
    def revisits(self) -> int:
        """How often it has been in its present state before."""
        return self._states.count(self._states[-1]) - 1

    @property
    def _states(self) -> Sequence[Hashable]:
        return self.seen or self.scenes

    def direct_steps(self) -> list[bool]:
        """Which of its actions are left once every loop is cut out."""
        last = {state: step for step, state in enumerate(self._states)}
        direct, step = [False] * len(self.actions), 0
        while (step := last[self._states[step]]) < len(direct):
            direct[step] = True
            step += 1
        return direct


Actor = Callable[[list[Episode]], Sequence[int]]


def play(
    env_id: str,
    seeds: Sequence[int],
    actor: Actor,
    max_steps: int | None = None,
    width: int = 256,
    view: View = "full",
) -> Iterator[Episode]:
    """One episode for each reset seed, in order, `width` at a time."""
    games: list[Game] = []
    for start in range(0, len(seeds), width):
        batch = seeds[start : start + width]
        # A wrapper may remember earlier episodes, and an episode has to follow from its seed alone.
        if not games or games[0].is_wrapped:
            games = [Game(env_id) for _ in batch]
        pairs = zip(games, batch, strict=False)
        episodes = [_start(game, seed, view) for game, seed in pairs]
        live = list(zip(games, episodes, strict=False))
        while live:
            steps = zip(live, actor([episode for _, episode in live]), strict=True)
            live = [pair for pair, action in steps if _step(*pair, action, max_steps)]
        yield from episodes


def _start(game: Game, seed: int, view: View) -> Episode:
    episode = Episode(seed, game.base, [game.reset(seed)])
    if view == "own":
        episode.view = OwnView(game.observation())
        episode.seen.append(episode.view.state)
    return episode


def _step(game: Game, episode: Episode, action: int, max_steps: int | None) -> bool:
    """Take an action, and say whether the episode goes on."""
    scene, reward, episode.success, ended, truncated = game.step(action)
    episode.scenes.append(scene)
    if episode.view:
        episode.view.update(action, game.observation())
        episode.seen.append(episode.view.state)
    episode.actions.append(action)
    episode.rewards.append(reward)
    episode.timed_out = not ended and (truncated or len(episode.actions) == max_steps)
    return not (ended or episode.timed_out)


def oracle_actor(episodes: list[Episode]) -> list[int]:
    scenes = (episode.scenes[-1] for episode in episodes)
    return [planner(world).optimal_actions(state)[0] for world, state in scenes]


def teacher_actor(episodes: list[Episode]) -> list[int]:
    """Under the agent's own view. If it knows no way on, it turns on the spot."""
    views = (episode.view for episode in episodes if episode.view)
    return [min(teach(view.known, view.task), default=LEFT) for view in views]


def optimal_steps(episode: Episode) -> int:
    world, state = episode.scenes[0]
    return planner(world).cost(state)


def parse_seeds(text: str) -> range:
    """`A:B` for the seeds from A to B-1."""
    if not (match := re.fullmatch(r"(\d{1,15}):(\d{1,15})", text.strip())):
        raise EmbodiflowError(f"cannot read the seeds {text!r}: write A:B, such as 0:10")
    if not 0 < len(seeds := range(int(match[1]), int(match[2]))) <= MAX_EPISODES:
        raise EmbodiflowError(f"{text} is {len(seeds)} seeds; there have to be 1 to {MAX_EPISODES}")
    return seeds
