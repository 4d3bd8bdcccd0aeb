"""Real MiniGrid environments, and what the planner and the prior see of them."""

import io
from contextlib import redirect_stdout
from functools import lru_cache
from typing import Any

import gymnasium
from minigrid.envs.babyai.core.roomgrid_level import RoomGridLevel
from minigrid.envs.babyai.core.verifier import GoToInstr, PickupInstr
from minigrid.minigrid_env import MiniGridEnv

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import room  # noqa: F401  It registers the ULPS paper's room.
from embodiflow.grid.signature import signature as signature
from embodiflow.grid.world import ACTIONS, CLOSED, LOCKED, OPEN, Item, Scene, State, World

MAX_SIDE = 64

# Equal worlds become one object, and share what has been worked out about them.
_world = lru_cache(maxsize=4096)(World)


def make(env_id: str) -> Any:
    """`module:Name-v0` imports the module that registers a user's own environment."""
    try:
        env = gymnasium.make(env_id, disable_env_checker=True).unwrapped
    except (gymnasium.error.Error, ModuleNotFoundError) as error:
        raise EmbodiflowError(f"cannot make the environment {env_id!r}: {error}") from error
    if not isinstance(env, MiniGridEnv) or getattr(env.action_space, "n", 0) < len(ACTIONS):
        raise EmbodiflowError(f"{env_id} is not supported: it lacks MiniGrid's grid or actions")
    if max(env.width, env.height) > MAX_SIDE:
        raise EmbodiflowError(f"{env_id} is not supported: a side is over {MAX_SIDE} cells")
    env.gen_obs = dict  # type: ignore[method-assign]  # The 7x7 view is most of a step, and unused.
    return env


def observe(env: Any) -> Scene:
    """The whole state."""
    targets = _targets(env)
    fixed: dict[str, list[int]] = {"wall": [], "lava": [], "goal": [], "target": []}
    doors, statuses, items = [], [], []
    for cell, thing in enumerate(env.grid.grid):
        if thing is None:
            continue
        if (kind := "target" if thing in targets else thing.type) in fixed:
            fixed[kind].append(cell)
        elif kind == "door":
            doors.append((cell, str(thing.color)))
            statuses.append(OPEN if thing.is_open else LOCKED if thing.is_locked else CLOSED)
        elif has_missions(env):  # The way to a mission's object leads round the others.
            fixed["wall"].append(cell)
        elif kind in ("key", "ball", "box") and thing.contains is None:
            items.append((cell, Item(kind, str(thing.color))))
        else:
            what = "box with something inside" if kind == "box" else kind
            raise EmbodiflowError(f"{env.spec.id} is not supported: it has a {what}")
    if not targets and not fixed["goal"]:
        raise EmbodiflowError(
            f"{env.spec.id} is not supported: it has no goal square, and no `obj` to pick up"
        )
    world = _world(
        env.width,
        env.height,
        frozenset(fixed["wall"]),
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
    with redirect_stdout(io.StringIO()):  # BabyAI prints each layout that it discards.
        env.reset(seed=seed)
    return observe(env)


def has_missions(env: Any) -> bool:
    return isinstance(env, RoomGridLevel)


def _targets(env: Any) -> list[Any]:
    """The objects that a BabyAI mission describes, or else `env.obj`, or else none."""
    if not has_missions(env):
        return [env.obj] if hasattr(env, "obj") else []
    # To go to an object is to do all but the last step of picking it up.
    if not isinstance(env.instrs, GoToInstr | PickupInstr):
        raise EmbodiflowError(f"{env.spec.id} is not supported: its mission is to {env.mission}")
    return list(env.instrs.desc.obj_set)
