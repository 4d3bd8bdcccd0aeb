"""Refuse an environment in which the oracle's labels would be wrong.

The oracle plans with MiniGrid's own rules. It plays a few starts of the real environment here, and
each step has to go as planned. An action may slip at random, because the oracle then plans again.
"""

from collections import Counter

from gymnasium.wrappers import TimeLimit

from embodiflow.grid import envs
from embodiflow.grid.game import Game, Outcome
from embodiflow.grid.oracle import UnsolvableError, planner
from embodiflow.grid.world import ACTIONS, Scene

STARTS = 10
MAX_SLIPS = 20  # An action that is replaced this often in a row is not slipping by chance.


def check_rules(env_id: str, first_seed: int = 0, *, early_wins: bool = False) -> None:
    """`early_wins` allows BabyAI's "go to", which is won a step before the planned pickup."""
    seeds = range(first_seed, first_seed + STARTS)
    games = [Game(env_id) for _ in seeds]
    starts = [game.reset(seed) for game, seed in zip(games, seeds, strict=True)]
    _check_seeding(env_id, games, seeds, starts)
    slips: Counter[object] = Counter()
    try:
        wins = [_play(*each, slips, early_wins) for each in zip(games, seeds, starts, strict=True)]
    except UnsolvableError as error:
        raise UnsolvableError(f"{env_id}: {error}") from error
    if not any(wins):
        reason = f"its actions are replaced so often that the oracle wins none of {STARTS} starts"
        raise envs.unsupported(games[0].env, reason)


def _check_seeding(env_id: str, games: list[Game], seeds: range, starts: list[Scene]) -> None:
    """A split is a list of reset seeds, so it holds nothing out unless they decide the starts."""
    env = envs.make(env_id)
    distinct = len({game.base.np_random_seed for game in games}) == len(games)
    if not distinct or starts != [envs.reset(env, seed) for seed in seeds]:
        raise envs.unsupported(
            env, "the reset seed does not decide its start, so no layout can be held out"
        )


def _play(game: Game, seed: int, scene: Scene, slips: Counter[object], early_wins: bool) -> bool:
    """Whether the oracle wins this start. Only an action that slipped excuses a loss."""
    planned = planner(scene.world).cost(scene.state)
    for step in range(1, MAX_SLIPS * (planned + 4)):
        try:
            action = planner(scene.world).optimal_actions(scene.state)[0]
        except UnsolvableError:  # The start had a solution, so a slip has spoilt it.
            break
        outcome = game.step(action)
        # An action can be replaced everywhere, or only in some states.
        for key in action, (scene, action):
            slips[key] = 0 if game.taken == action else slips[key] + 1
            if slips[key] == MAX_SLIPS:
                reason = f"a wrapper replaces the action `{ACTIONS[action]}` with another"
                raise envs.unsupported(game.env, reason)
        if outcome.won and early_wins:
            return True
        if game.taken == action and (surprise := _surprise(game, scene, action, outcome)):
            reason = f"at step {step} of seed {seed}, `{ACTIONS[action]}` {surprise}"
            raise envs.unsupported(game.env, reason)
        if outcome.truncated and not outcome.ended and step < planned:
            reason = f"{_limit(game)} stops it after {step} steps, and seed {seed} needs {planned}"
            raise envs.unsupported(game.env, reason)
        if outcome.ended or outcome.truncated:
            return outcome.won
        scene = outcome.scene
    return False


def _surprise(game: Game, scene: Scene, action: int, outcome: Outcome) -> str | None:
    """How a step differed from the oracle's model of it."""
    expected = dict(scene.world.moves(scene.state))[action]
    if expected is None:
        return None if outcome.won else "reaches the target but does not win"
    if outcome.ended:
        return "ends the episode before the oracle's plan does"
    if envs.has_missions(game.env):  # An object that is put down there becomes a wall.
        as_planned = outcome.scene.state[:2] == expected[:2]
    else:
        as_planned = outcome.scene == (scene.world, expected)
    return None if as_planned else "does not do what it does in MiniGrid"


def _limit(game: Game) -> str:
    if game.base.step_count >= game.base.max_steps:
        return "`max_steps`"
    timed = any(isinstance(wrapper, TimeLimit) for wrapper in envs.wrappers(game.env))
    return "`max_episode_steps`" if timed else "its own time limit"
