"""A short hash that tells two environments apart when they go by one id.

This file imports nothing from embodiflow, so that it can run beside the code of any version.
"""

import hashlib
import io
import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any

import gymnasium
import minigrid  # noqa: F401  It registers Farama's environments.


def signature(env_id: str, seeds: Iterable[int]) -> str:
    """A hash of the wrappers, the time limits, and the start that each reset seed gives."""
    # BabyAI prints each layout that it discards, and some wrappers warn at every reset.
    with (
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        gymnasium.make(env_id, disable_env_checker=True) as env,
    ):
        limit = env.spec and env.spec.max_episode_steps
        facts = [limit, list(_wrappers(env)), [_start(env, seed) for seed in seeds]]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _wrappers(env: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each wrapper's name, and the settings that it holds as plain values."""
    while isinstance(env, gymnasium.Wrapper):
        if not isinstance(env, gymnasium.wrappers.OrderEnforcing):
            public = {name: value for name, value in vars(env).items() if not name.startswith("_")}
            yield type(env).__name__, {k: v for k, v in public.items() if _is_plain(v)}
        env = env.env


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return isinstance(value, int | float | str)


def _start(env: Any, seed: int) -> list[object]:
    env.reset(seed=int(seed))
    base = env.unwrapped
    pose = [int(number) for number in (*base.agent_pos, base.agent_dir)]
    things = [_thing(thing) for thing in (*base.grid.grid, base.carrying)]
    return [int(base.width), things, pose, str(base.mission), int(base.max_steps)]


def _thing(thing: Any) -> list[object] | None:
    if thing is None:
        return None
    return [*map(int, thing.encode()), _thing(thing.contains)]
