"""The text of the agent's own map, and the data that the teacher labels with it."""

import random
from collections import Counter

import gymnasium
import pytest
from minigrid.envs import DoorKeyEnv, UnlockPickupEnv

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import trajectories
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.episodes import play
from embodiflow.grid.game import Game
from embodiflow.grid.own_view import OwnView
from embodiflow.grid.text import WORDS, describe
from embodiflow.grid.walks import choose_view, exploration
from embodiflow.grid.world import LEFT

UNLOCK_PICKUP = "MiniGrid-UnlockPickup-v0"


class Unspoken(UnlockPickupEnv):
    def _gen_grid(self, width, height):
        super()._gen_grid(width, height)
        self.mission = "you know what to do"


gymnasium.register("Unspoken-v0", Unspoken, max_episode_steps=60)
gymnasium.register("Hurried-v0", DoorKeyEnv, max_episode_steps=8)


def config(env, view):
    return OracleConfig(env, 300, 40, 0.15, 3, 3, view)


def test_the_text_names_what_was_seen_and_where_the_map_ends():
    (game := Game("MiniGrid-Empty-5x5-v0")).reset(0)
    view = OwnView(game.observation())
    assert view.text == "wall left goal ahead 2 right 2 unseen behind"
    for _ in range(2):
        scene = game.step(LEFT).scene
        view.update(LEFT, game.observation())
    assert view.text == describe(scene) == "wall ahead right goal behind 2 left 2"


@pytest.mark.parametrize("seed", range(4))
def test_nothing_behind_a_locked_door_changes_the_text(seed):
    def texts(change):
        (game := Game(UNLOCK_PICKUP)).reset(seed)
        change(game.base)
        view, rng = OwnView(game.observation()), random.Random(seed)
        for action in rng.choices(range(3), k=30):
            game.step(action)
            view.update(action, game.observation())
            yield view.text

    def hide(env):
        env.grid.set(*env.obj.cur_pos, None)
        env.place_obj(env.obj, top=(6, 1), size=(4, 4))

    assert list(texts(hide)) == (found := list(texts(lambda env: None)))
    assert not any("target" in text for text in found)


@pytest.mark.parametrize(
    "name", ["BlockedUnlockPickup", "KeyCorridorS3R2", "LavaCrossingS9N2", "FourRooms"]
)
def test_every_text_is_made_of_the_prior_s_words(name):
    game = Game(f"MiniGrid-{name}-v0")
    steps = [s for seed in range(3) for s in exploration(game, seed, 0.3, random.Random(seed))]
    assert {"unseen"} < {word for text, _ in steps for word in text.split()} <= set(WORDS)


def test_a_turn_that_shows_something_new_is_no_revisit():
    [episode] = play(UNLOCK_PICKUP, [0], lambda episodes: [LEFT], max_steps=4, view="own")
    assert (episode.scenes[0] == episode.scenes[-1], episode.revisits) == (True, 0)
    [episode] = play(UNLOCK_PICKUP, [0], lambda episodes: [LEFT], max_steps=8, view="own")
    assert episode.revisits == 1


@pytest.mark.parametrize(
    ("env", "view"),
    [
        (UNLOCK_PICKUP, "own"),
        ("MiniGrid-LavaCrossingS9N2-v0", "full"),
        ("Unspoken-v0", "full"),
        ("Hurried-v0", "full"),
    ],
)
def test_auto_keeps_the_full_view_where_the_own_one_would_not_do(env, view):
    assert choose_view(config(env, "auto")) == view


def test_an_own_view_that_cannot_be_taught_is_refused():
    with pytest.raises(EmbodiflowError, match=r"set oracle\.view to full"):
        trajectories.collect(config("Unspoken-v0", "own"), seed=0)


def test_no_held_out_text_trains_and_the_view_is_saved(tmp_path):
    splits = trajectories.collect(config(UNLOCK_PICKUP, "auto"), seed=0)
    assert len({state.text for split in splits.values() for state in split.states}) == 380

    def sees_through_doors(name):
        return any("locked" in text and "target" in text for text, _ in splits[name].states)

    assert [sees_through_doors(name) for name in splits] == [True, False, False]
    splits["test"].save(tmp_path / "test.json")
    assert trajectories.Split.load(tmp_path / "test.json") == splits["test"]


def test_a_label_leaves_out_an_action_that_was_seldom_right():
    assert trajectories._agreed(Counter({2: 8, 0: 7, 4: 2})) == [0, 2]
