"""The planner and its model of the rules, against the real environments."""

import copy
import random
from collections import deque
from functools import partial

import gymnasium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minigrid.core.world_object import Wall
from minigrid.envs import EmptyEnv

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import envs
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.episodes import optimal_steps, oracle_actor, play
from embodiflow.grid.oracle import Planner, planner
from embodiflow.grid.text import WORDS, describe
from embodiflow.grid.trajectories import collect, layout
from embodiflow.grid.walks import trajectory
from embodiflow.grid.world import ACTIONS

UNLOCK_PICKUP = "MiniGrid-UnlockPickup-v0"
ENVS = [
    UNLOCK_PICKUP,
    "MiniGrid-BlockedUnlockPickup-v0",
    "MiniGrid-DoorKey-8x8-v0",
    "MiniGrid-DoorKey-16x16-v0",
    "MiniGrid-KeyCorridorS3R2-v0",
    "MiniGrid-LavaCrossingS9N2-v0",
]


def fork(env):
    twin = copy.copy(env)
    twin.grid = copy.copy(env.grid)
    twin.grid.grid = [copy.copy(c) if c and c.type == "door" else c for c in env.grid.grid]
    twin.gen_obs = lambda: None  # Most of a step's time, and no part of the rules.
    return twin


def breadth_first(start):
    """The fewest steps and every first action that achieves them, by stepping MiniGrid itself."""

    def key(env):
        cells = tuple(cell and cell.encode() for cell in env.grid.grid)
        return tuple(env.agent_pos), env.agent_dir, env.carrying and env.carrying.encode(), cells

    level, seen, depth = {key(start): (start, None)}, {key(start)}, 0
    while True:
        following, winning, depth = {}, set(), depth + 1
        for env, firsts in level.values():
            for action in range(len(ACTIONS)):
                _, reward, ended, _, _ = (after := fork(env)).step(action)
                if reward > 0:
                    winning |= firsts or {action}
                elif not ended and (state := key(after)) not in seen:
                    following.setdefault(state, (after, set()))[1].update(firsts or {action})
        if winning:
            return depth, sorted(winning)
        level = following
        seen.update(level)


@pytest.mark.parametrize(
    ("env_id", "seed"),
    [*((UNLOCK_PICKUP, seed) for seed in range(3)), (ENVS[2], 0), (ENVS[4], 0), (ENVS[5], 0)],
)
def test_the_oracle_equals_breadth_first_search_in_the_real_environment(env_id, seed):
    env, rng = envs.make(env_id), random.Random(seed)
    world, state = envs.reset(env, seed)
    oracle = planner(world)
    while (cost := oracle.cost(state)) > 1:
        if env.step_count % 6 == 0:
            assert (cost, oracle.optimal_actions(state)) == breadth_first(env)
        env.step(rng.choice(oracle.optimal_actions(state)))
        state = envs.observe(env).state


@given(st.sampled_from(ENVS), st.integers(0, 10**6), st.randoms(use_true_random=True))
def test_the_rules_are_minigrid_s(env_id, seed, rng):
    world, state = envs.reset(env := envs.make(env_id), seed)
    for _ in range(40):
        moves = dict(world.moves(state))
        action = rng.choice([rng.randrange(len(ACTIONS)), planner(world).optimal_actions(state)[0]])
        _, reward, ended, _, _ = env.step(action)
        assert (reward > 0) == (moves.get(action, state) is None)
        if ended or not (scene := envs.observe(env)).world.targets:
            assert not moves.get(action)
            break
        assert scene == (world, state := moves.get(action, state))
        assert set(describe(scene).split()) <= set(WORDS)


@pytest.mark.parametrize(("env_id", "seed"), [(UNLOCK_PICKUP, 5), (ENVS[1], 1), (ENVS[4], 2)])
def test_what_a_planner_remembers_changes_no_answer(env_id, seed):
    start = envs.reset(envs.make(env_id), seed)
    steps = list(trajectory(start, 0.3, random.Random(seed)))
    assert [a for _, a in steps] == [Planner(w).optimal_actions(s) for (w, s), _ in steps]
    queue, depths = deque([start.state]), {start.state: 0}
    while None not in depths:
        for _, result in start.world.moves(state := queue.popleft()):
            if result not in depths:
                depths[result] = depths[state] + 1
                queue.append(result)
    assert planner(start.world).cost(start.state) == depths[None]


@pytest.mark.parametrize("env_id", ENVS)
def test_the_oracle_wins_in_the_steps_that_it_planned(env_id):
    for episode in play(env_id, range(4), oracle_actor):
        assert episode.success
        assert len(episode.actions) == optimal_steps(episode)


def test_the_text_is_in_the_agent_s_frame():
    envs.reset(env := envs.make("MiniGrid-Empty-5x5-v0"), 0)
    assert describe(envs.observe(env)) == "wall behind left goal ahead 2 right 2"
    env.step(ACTIONS.index("right"))
    assert describe(envs.observe(env)) == "wall right behind goal ahead 2 left 2"


def test_a_barrier_is_given_by_its_gap_and_loses_nothing():
    envs.reset(env := envs.make("MiniGrid-LavaGapS7-v0"), 3)
    assert "lava gap across ahead 3 goal" in describe(envs.observe(env))
    env.step(ACTIONS.index("right"))
    assert "lava gap along left 3 goal" in describe(envs.observe(env))
    scenes = set(map(partial(envs.reset, envs.make("MiniGrid-LavaCrossingS9N2-v0")), range(300)))
    assert len(set(map(describe, scenes))) == len(scenes) > 100


def test_layouts_and_texts_of_the_splits_are_disjoint():
    splits = collect(OracleConfig(UNLOCK_PICKUP, 1500, 200, 0.15, 30, 40), seed=0)
    env = envs.make(UNLOCK_PICKUP)
    layouts = [{layout(envs.reset(env, seed)) for seed in split.seeds} for split in splits.values()]
    assert len(set().union(*layouts)) == sum(map(len, layouts))
    assert len({state.text for split in splits.values() for state in split.states}) == 1900
    assert (len(splits["validation"].seeds), len(splits["test"].seeds)) == (30, 40)


class WalledOff(EmptyEnv):
    def _gen_grid(self, width, height):
        super()._gen_grid(width, height)
        self.grid.vert_wall(3, 0, height, Wall)


gymnasium.register("WalledOff-v0", WalledOff)


@pytest.mark.parametrize(
    ("env_id", "message"),
    [
        ("WalledOff-v0", "cannot be solved"),
        ("MiniGrid-Nothing-v0", "cannot make"),
        ("CartPole-v1", "not supported"),
        ("MiniGrid-Dynamic-Obstacles-6x6-v0", "not supported"),
        ("MiniGrid-Fetch-5x5-N2-v0", "no goal square"),
        ("MiniGrid-Empty-5x5-v0", "too few layouts"),
    ],
)
def test_an_environment_that_cannot_be_used_says_why(env_id, message):
    with pytest.raises(EmbodiflowError, match=message):
        collect(OracleConfig(env_id, 50, 10, 0.1, 2, 2), seed=0)
