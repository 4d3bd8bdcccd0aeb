"""Episodes that label each of their states with the right actions, under either view."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import envs
from embodiflow.grid.config import OracleConfig, View
from embodiflow.grid.episodes import play, teacher_actor
from embodiflow.grid.game import Game
from embodiflow.grid.oracle import planner
from embodiflow.grid.own_view import OwnView
from embodiflow.grid.rules import STARTS
from embodiflow.grid.teacher import teach
from embodiflow.grid.text import barriers, describe
from embodiflow.grid.world import Scene


class Labelled(NamedTuple):
    text: str
    actions: list[int]


def choose_view(config: OracleConfig) -> View:
    """`auto` is the agent's own view in rooms with doors, if the teacher can win with it.

    Lava and walls without doors are described far better when the whole grid is known.
    """
    if config.view == "full":
        return "full"
    try:
        played = list(play(config.env, range(STARTS), teacher_actor, view="own"))
    except EmbodiflowError:
        if config.view == "auto":  # As where the observation is not MiniGrid's usual one.
            return "full"
        raise
    wins = sum(episode.success for episode in played)
    if config.view == "auto":
        has_barriers = any(any(barriers(episode.scenes[0].world)) for episode in played)
        return "own" if wins == STARTS and not has_barriers else "full"
    if not wins:
        reason = (
            f"from the agent's own view the teacher wins none of {STARTS} starts. Its mission has "
            "to name what to pick up, and its time limit to allow for exploring; or else set "
            "oracle.view to full"
        )
        raise envs.unsupported(envs.make(config.env), reason)
    return "own"


def trajectory(
    scene: Scene, detours: float, rng: random.Random
) -> Iterator[tuple[Scene, list[int]]]:
    """Play optimally, but for a share of random moves that show how to recover."""
    world = scene.world
    oracle, state = planner(world), scene.state
    while True:
        actions = oracle.optimal_actions(state)
        yield Scene(world, state), actions
        results = dict(world.moves(state))
        result = results[rng.choice(list(results) if rng.random() < detours else actions)]
        if result is None:
            return
        state = result


def described(scene: Scene, detours: float, rng: random.Random) -> Iterator[Labelled]:
    return (Labelled(describe(step), actions) for step, actions in trajectory(scene, detours, rng))


def exploration(game: Game, seed: int, detours: float, rng: random.Random) -> Iterator[Labelled]:
    """As `described`, but by the teacher, which knows only what the agent has seen."""
    scene = game.reset(seed)
    view = OwnView(game.observation())
    while actions := teach(view.known, view.task):
        yield Labelled(view.text, actions)
        if rng.random() < detours:
            actions = list(dict(scene.world.moves(scene.state)))
        scene, _, _, ended, truncated = game.step(action := rng.choice(actions))
        if ended or truncated:
            return
        view.update(action, game.observation())
