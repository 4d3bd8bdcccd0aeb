"""The agent's map, and the teacher that plans on it."""

import json
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from minigrid.core import constants

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.agent_map import COLORS, KINDS, STATUSES, UNSEEN, AgentMap
from embodiflow.grid.tasks import ENTER, PICK_UP, Description, Task
from embodiflow.grid.teacher import teach
from embodiflow.grid.world import FORWARD, LEFT


def make(name, **settings):
    return gymnasium.make(name, disable_env_checker=True, **settings).unwrapped


def test_the_codes_are_minigrids():
    assert [constants.OBJECT_TO_IDX[kind] for kind in KINDS] == list(range(len(KINDS)))
    assert list(constants.COLOR_TO_IDX) == list(COLORS)
    assert list(constants.STATE_TO_IDX) == list(STATUSES)


@pytest.mark.parametrize("view", [3, 7, 9])
def test_after_any_actions_the_map_agrees_with_the_true_grid(view):
    env, rng = make("BabyAI-MiniBossLevel-v0", agent_view_size=view), random.Random(view)
    for seed in range(8):
        known = AgentMap(env.reset(seed=seed)[0])
        start = np.array(env.agent_pos)
        for action in rng.choices(range(7), [2, 2, 5, 2, 1, 2, 1], k=120):
            # The map gets plain data, so it has no way back to the environment.
            seen = env.step(action)[0]
            text = json.dumps(
                {"image": seen["image"].tolist(), "direction": int(seen["direction"])}
            )
            known.update(action, json.loads(text))
            assert tuple(start + known.place) == tuple(env.agent_pos)
            assert known.holding == (env.carrying and env.carrying.encode())
        rows, columns = np.nonzero(known.cells[..., 0] != UNSEEN)
        xs, ys = (np.stack([columns, rows], 1) + known.corner + start).T
        assert (known.cells[rows, columns] == env.grid.encode()[xs, ys]).all()
        ahead = known.around(view - 1)[:view, view // 2 : view // 2 + view].swapaxes(0, 1)
        shown = seen["image"][..., 0] != UNSEEN
        shown[view // 2, -1] = False
        assert (ahead[shown] == seen["image"][shown]).all()


def test_the_view_shows_that_a_step_slipped():
    env = make("MiniGrid-Empty-6x6-v0")
    known = AgentMap(env.reset(seed=0)[0])
    known.update(FORWARD, env.step(env.actions.done)[0])
    assert known.place == (0, 0)
    known.update(LEFT, env.step(FORWARD)[0])
    assert (known.place, known.heading) == ((1, 0), 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"direction": 4}, "has to be 0, 1, 2 or 3"),
        ({"image": [[1, 2], [3]]}, "differ in length"),
        ({"image": np.zeros((56, 56, 3), np.uint8)}, "has the shape"),
        ({"image": np.full((7, 7, 3), 200)}, "MiniGrid's numbers"),
        ({"image": np.full((7, 7, 3), 0.5)}, "MiniGrid's numbers"),
    ],
)
def test_a_bad_observation_is_refused(change, message):
    with pytest.raises(EmbodiflowError, match=message):
        AgentMap({"image": np.ones((7, 7, 3), int), "direction": 0} | change)


@pytest.mark.parametrize(
    "name",
    [
        "UnlockPickup",
        "BlockedUnlockPickup",
        "DoorKey-8x8",
        "KeyCorridorS3R2",
        "KeyCorridorS4R3",
        "LavaCrossingS9N2",
        "MultiRoom-N2-S4",
        "ObstructedMaze-1Dlhb",
    ],
)
def test_the_teacher_wins_by_any_of_its_equally_good_actions(name):
    env, rng = make(f"MiniGrid-{name}-v0"), random.Random(0)
    for seed in range(15):
        known = AgentMap(env.reset(seed=seed)[0])
        target = getattr(env, "obj", None)
        task = Task(ENTER, Description("goal"))
        if target:
            task = Task(PICK_UP, Description(target.type, target.color))
        ended = truncated = False
        while not (ended or truncated):
            action = rng.choice(teach(known, task))
            seen, reward, ended, truncated, _ = env.step(action)
            known.update(action, seen)
        assert reward > 0, seed


def test_the_teacher_gives_no_action_once_it_has_looked_everywhere():
    env = make("MiniGrid-Empty-8x8-v0")
    known = AgentMap(env.reset(seed=0)[0])
    while actions := teach(known, Task(PICK_UP, Description("ball"))):
        known.update(actions[0], env.step(actions[0])[0])
        assert env.step_count < 30


def test_the_map_and_the_teacher_import_neither_torch_nor_an_environment():
    code = "import sys, embodiflow.grid.teacher; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"torch", b"minigrid", b"gymnasium"} & set(loaded.split())
