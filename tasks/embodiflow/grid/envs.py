"""Real MiniGrid environments, and what the planner and the prior see of them."""

import io
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import lru_cache
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete
from gymnasium.wrappers import OrderEnforcing, TimeLimit
from minigrid.envs.babyai.core.roomgrid_level import RoomGridLevel
from minigrid.envs.babyai.core.verifier import GoToInstr, PickupInstr
from minigrid.minigrid_env import MiniGridEnv

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import room  # Importing it registers the ULPS paper's room.
from embodiflow.grid.signature import signature as signature
from embodiflow.grid.world import ACTIONS, CLOSED, LOCKED, MAX_SIDE, OPEN, Item, Scene, State, World

# Equal worlds become one object, and share what has been worked out about them.
_world = lru_cache(maxsize=4096)(World)


def make(env_id: str) -> Any:
    """The environment as it is registered, with its wrappers and its time limit.

    `module:Name-v0` imports the module that registers a user's own environment.
    """
    try:
        env: Any = gymnasium.make(env_id, disable_env_checker=True)
    except (Exception, SystemExit) as error:  # A user's module can raise anything.
        raise EmbodiflowError(f"cannot make the environment {env_id!r}: {_why(error)}") from error
    base, actions = _minigrid(env), env.action_space
    if not isinstance(actions, Discrete) or not all(a in actions for a in range(len(ACTIONS))):
        raise unsupported(env, f"its action space {actions} lacks MiniGrid's first six actions")
    if max(base.width, base.height) > MAX_SIDE:
        raise unsupported(env, f"a side is over {MAX_SIDE} cells")
    if _ignores_view(env):
        base.gen_obs = dict  # The 7x7 view is most of a step's time.
    return env if list(wrappers(env)) else base


def wrappers(env: Any) -> Iterator[Any]:
    """From the outside in, without the check that Gymnasium puts round every environment."""
    while isinstance(env, gymnasium.Wrapper):
        if type(env) is not OrderEnforcing:
            yield env
        env = env.env


def unsupported(env: Any, reason: str) -> EmbodiflowError:
    base = env.unwrapped
    name = base.spec.id if base.spec else type(base).__name__
    names = ", ".join(type(wrapper).__name__ for wrapper in wrappers(env))
    wrapped = f", wrapped in {names}," if names else ""
    return EmbodiflowError(f"{name}{wrapped} is not supported: {reason}")


def observe(env: Any) -> Scene:
    """The whole state of a MiniGrid environment, wrapped or not."""
    env = _minigrid(env)
    if env.agent_pos is None:
        raise EmbodiflowError("the environment has no state yet: call its `reset` first")
    targets, missions = _targets(env), has_missions(env)
    fixed: dict[str, list[int]] = {"lava": [], "goal": [], "target": []}
    walls, doors, statuses, items = [], [], [], []
    for cell, thing in enumerate(env.grid.grid):
        if thing is None:
            continue
        if thing.type == "wall":  # Most things are, and this runs at every step.
            walls.append(cell)
        elif (kind := "target" if thing in targets else thing.type) in fixed:
            fixed[kind].append(cell)
        elif kind == "door":
            doors.append((cell, str(thing.color)))
            statuses.append(OPEN if thing.is_open else LOCKED if thing.is_locked else CLOSED)
        elif missions:  # The way to a mission's object leads round the others.
            walls.append(cell)
        elif kind in ("key", "ball", "box") and thing.contains is None:
            items.append((cell, Item(kind, str(thing.color))))
        else:
            what = "box with something inside" if kind == "box" else kind
            raise unsupported(env, f"it has a {what}")
    if not targets and not fixed["goal"]:
        raise unsupported(env, "it has no goal square, and no `obj` to pick up")
    world = _world(
        env.width,
        env.height,
        frozenset(walls),
        frozenset(fixed["lava"]),
        tuple(doors),
        frozenset(fixed["target" if targets else "goal"]),
        "pickup" if targets else "enter",
        getattr(env, "drops", True),
    )
    x, y = env.agent_pos
    holding = env.carrying and Item(env.carrying.type, str(env.carrying.color))
    cell = int(y * env.width + x)
    return Scene(world, State(cell, int(env.agent_dir), holding, tuple(statuses), tuple(items)))


def reset(env: Any, seed: int) -> Scene:
    if env is not env.unwrapped:  # A wrapper may draw its random actions from either space.
        env.action_space.seed(seed)
        env.unwrapped.action_space.seed(seed)
    with redirect_stdout(io.StringIO()):  # BabyAI prints each layout that it discards.
        env.reset(seed=seed)
    return observe(env)


def has_missions(env: Any) -> bool:
    return isinstance(env.unwrapped, RoomGridLevel)


def is_at_target(base: Any) -> bool:
    """Whether the agent is on a goal square, holds a target, or faces one that it was to go to."""
    targets, under = _targets(base), base.grid.get(*base.agent_pos)
    if base.carrying in targets or (under and under.type == "goal"):
        return True
    goes = has_missions(base) and isinstance(base.instrs, GoToInstr)
    return goes and base.grid.get(*base.front_pos) in targets


def _minigrid(env: Any) -> Any:
    if not isinstance(base := env.unwrapped, MiniGridEnv):
        raise unsupported(env, "it is not a MiniGrid environment")
    return base


def _ignores_view(env: Any) -> bool:
    """Whether all the code in a step is known not to read the observation."""
    base = env.unwrapped
    known = type(base) is room.Room or type(base).__module__.startswith("minigrid.envs.")
    patched = not {"step", "reset", "gen_obs"}.isdisjoint(vars(base))
    return known and not patched and all(type(each) is TimeLimit for each in wrappers(env))


def _why(error: BaseException) -> str:
    """One line, which says where a module failed if it was being imported."""
    text = " ".join(str(error).split())
    if isinstance(error, gymnasium.error.Error):
        return text
    imports = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    where = f" ({imports[-1].filename}, line {imports[-1].lineno})" if imports else ""
    return f"{type(error).__name__}: {text}{where}"


def _targets(env: Any) -> list[Any]:
    """The objects that a BabyAI mission describes, or else `env.obj`, or else none."""
    if not has_missions(env):
        return [env.obj] if getattr(env, "obj", None) else []
    # To go to an object is to do all but the last step of picking it up.
    if not isinstance(env.instrs, GoToInstr | PickupInstr):
        raise unsupported(env, f"its mission is to {env.mission}")
    return list(env.instrs.desc.obj_set)
