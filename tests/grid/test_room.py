"""The ULPS paper's room, against its stated figures, and cutting loops out of an episode."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.grid.episodes import optimal_steps, oracle_actor, play
from embodiflow.grid.world import ACTIONS

SMALL = "ULPS-Room-4x4-v0"


def scripted(env_id, actions):
    moves = iter(actions)
    return next(play(env_id, [0], lambda episodes: [next(moves)], max_steps=len(actions)))


@pytest.mark.parametrize(("size", "steps", "total"), [("4x4", 7, 2.06), ("8x8", 15, 1.9)])
def test_the_optimum_is_the_paper_s(size, steps, total):
    [episode] = play(f"ULPS-Room-{size}-v0", [0], oracle_actor)
    assert (episode.success, len(episode.actions)) == (True, steps)
    assert sum(episode.rewards) == pytest.approx(total)


def test_key_and_door_pay_once_and_a_vain_attempt_costs():
    moves = "toggle pickup pickup drop forward right toggle toggle toggle forward left forward"
    episode = scripted(SMALL, list(map(ACTIONS.index, moves.split())))
    expected = [-0.02, 0.5, -0.02, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.2 + 1 - 12 / 50]
    assert episode.rewards == pytest.approx(expected)


def test_it_is_a_gymnasium_environment_that_times_out_at_50():
    check_env(gymnasium.make(f"embodiflow.grid.room:{SMALL}").unwrapped, skip_render_check=True)
    [episode] = play(SMALL, [0], lambda episodes: [0])
    assert (len(episode.actions), episode.timed_out) == (50, True)


def test_every_shuffled_room_is_won_as_planned():
    for episode in play("ULPS-Room-Random-8x4-v0", range(100), oracle_actor):
        assert (episode.success, len(episode.actions)) == (True, optimal_steps(episode))


@given(st.lists(st.integers(0, len(ACTIONS) - 1), min_size=1, max_size=40))
def test_the_direct_steps_reach_the_same_state_with_no_revisit(actions):
    episode = scripted(SMALL, actions)
    direct = [a for a, kept in zip(episode.actions, episode.direct_steps(), strict=True) if kept]
    scenes = scripted(SMALL, direct).scenes if direct else episode.scenes[:1]
    assert scenes[-1] == episode.scenes[-1]
    assert len(set(scenes)) == len(scenes)
