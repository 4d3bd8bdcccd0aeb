"""The oracle's demonstrations of BabyAI missions."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from minigrid.core.constants import COLOR_TO_IDX

from embodiflow.encoder.missions import OBJECT_TYPES
from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.follower.config import DemonstrationsConfig
from embodiflow.grid import envs
from embodiflow.grid.rules import check_rules
from embodiflow.grid.trajectories import trajectory
from embodiflow.learning.job import Job, stable_hash

SIDE, OBJECTS = 8, 8  # The largest room, and the most objects, that the follower can see.
FIRST_SEEDS = {"test": 0, "validation": 10**6, "train": 2 * 10**6}

Pose = tuple[int, int, int]  # x, y and heading.


class Room(NamedTuple):
    """What the follower sees, besides where it stands. Nothing in it depends on the mission."""

    objects: list[tuple[int, int, int, int]]  # x, y, kind and colour.
    start: Pose  # "On your left" means at the start, so the follower remembers it.


class Demonstration(NamedTuple):
    room: Room
    mission: str
    targets: list[bool]  # For each object.
    steps: list[tuple[Pose, list[int]]]  # With every optimal action.


@dataclass
class Episodes:
    """Held-out episodes: the same reset seeds in each environment."""

    envs: list[str]
    seeds: list[int]

    def save(self, path: Path) -> None:
        write_json(path, vars(self), indent=None)

    @classmethod
    def load(cls, path: Path) -> "Episodes":
        return cls(**read_json(path))


def pose(cell: int, heading: int) -> Pose:
    return cell % SIDE, cell // SIDE, heading


def look(env: Any, start: Pose) -> Room:
    env = env.unwrapped
    things = [
        (cell, thing)
        for cell, thing in enumerate(env.grid.grid)
        if thing and thing.type in OBJECT_TYPES
    ]
    if (env.width, env.height) != (SIDE, SIDE) or len(things) > OBJECTS:
        reason = f"the follower knows {SIDE}x{SIDE} rooms with up to {OBJECTS} objects"
        raise envs.unsupported(env, reason)
    objects = [
        (c % SIDE, c // SIDE, OBJECT_TYPES.index(t.type), COLOR_TO_IDX[t.color]) for c, t in things
    ]
    return Room(objects, start)


def read_view(row: Mapping[str, Any]) -> tuple[Room, Pose]:
    """A request's `objects`, `start` and `pose`."""

    def numbers(values: Any, *limits: range) -> Any:
        if not all(v in limit for v, limit in zip(values, limits, strict=True)):
            raise ValueError
        return tuple(map(int, values))

    inside = range(1, SIDE - 1)
    try:
        start, now = (numbers(row[key], inside, inside, range(4)) for key in ("start", "pose"))
        objects = [
            numbers(o, inside, inside, range(len(OBJECT_TYPES)), range(len(COLOR_TO_IDX)))
            for o in row["objects"]
        ]
        if len(objects) <= OBJECTS:
            return Room(objects, start), now
    except (KeyError, TypeError, ValueError):
        pass
    raise EmbodiflowError(
        f"give `start` and `pose` as [x, y, heading], and up to {OBJECTS} `objects` as "
        f"[x, y, kind, colour], with x and y from 1 to {SIDE - 2}"
    )


def held_out(config: DemonstrationsConfig, split: str) -> Episodes:
    first = FIRST_SEEDS[split]
    return Episodes(list(config.envs), list(range(first, first + config.held_out_episodes)))


def demonstrate(config: DemonstrationsConfig, job: Job) -> list[Demonstration]:
    for env_id in config.envs:
        check_rules(env_id, FIRST_SEEDS["train"], early_wins=True)
    pool, found = [envs.make(env_id) for env_id in config.envs], []
    for number in job.each("episode", range(config.episodes), config.episodes):
        env, seed = pool[number % len(pool)], FIRST_SEEDS["train"] + number
        scene = envs.reset(env, seed)
        room = look(env, pose(*scene.state[:2]))
        targets = [y * SIDE + x in scene.world.targets for x, y, _, _ in room.objects]
        played = trajectory(scene, config.detours, random.Random(stable_hash(job.seed, seed)))
        steps = [(pose(*step.state[:2]), actions) for step, actions in played]
        found.append(Demonstration(room, env.unwrapped.mission, targets, steps))
    return found


def load_demonstrations(path: Path) -> list[Demonstration]:
    return [Demonstration(Room(*room), *rest) for room, *rest in read_json(path)]
