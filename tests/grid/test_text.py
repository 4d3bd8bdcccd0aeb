"""A trained prior reads one wording of the state, so the wording may not change under its name."""

from minigrid.core.world_object import Key

from embodiflow.grid import envs
from embodiflow.grid.text import FORMAT, describe

# Never edit a text here. Give `FORMAT` a new name, and pin that name's texts in their place.
PINNED_FORMAT = "egocentric-1"
TEXTS = {  # By environment, reset seed and the actions taken.
    ("MiniGrid-UnlockPickup-v0", 0, ""): (
        "key right 1 locked door along behind 1 right 2 target ahead 2 right 5"
    ),
    ("MiniGrid-UnlockPickup-v0", 0, "1312025222"): (
        "holding key wall right open door across behind 2 target ahead 1 left 3"
    ),
    ("MiniGrid-BlockedUnlockPickup-v0", 1, ""): (
        "wall ahead ball behind 3 key left 2 locked door across behind 4 target behind 5 right 1"
    ),
    ("MiniGrid-KeyCorridorS3R2-v0", 0, ""): (
        "wall ahead behind key behind 2 right 1 closed door across behind 1 left 1 closed "
        "door across ahead 1 left 1 closed door across behind 1 right 1 locked door across "
        "ahead 1 right 1 target ahead 2 right 1"
    ),
    ("MiniGrid-LavaCrossingS9N2-v0", 0, ""): (
        "wall behind left lava gap along right 1 lava gap across ahead 5 right 6 goal ahead 6"
        " right 6"
    ),
    ("MiniGrid-FourRooms-v0", 0, ""): (
        "wall behind 6 right 14 to behind 6 right 9 wall behind 6 right 7 to behind 6 right 4"
        " wall ahead 2 right 6 to behind 2 right 6 wall behind 4 right 6 to behind 5 right 6 "
        "wall behind 7 right 6 to behind 10 right 6 wall behind 12 right 6 to behind 14 right"
        " 6 wall behind 6 right 2 to behind 6 left 2 goal behind 10 right 3"
    ),
    ("ULPS-Room-4x4-v0", 0, ""): (
        "wall behind left key ahead 1 locked door across ahead 1 right 1 goal ahead 2 right 1"
    ),
}


def test_the_text_of_fixed_scenes_is_that_of_its_format():
    found = {}
    for env_id, seed, actions in TEXTS:
        envs.reset(env := envs.make(env_id), seed)
        for action in actions:
            env.step(int(action))
        found[env_id, seed, actions] = describe(envs.observe(env))
    assert (FORMAT, found) == (PINNED_FORMAT, TEXTS)


def test_colours_are_named_where_there_is_a_choice_of_key():
    envs.reset(env := envs.make("ULPS-Room-4x4-v0"), 0)
    env.put_obj(Key("red"), 1, 2)
    text = (
        "wall behind left red key right 1 yellow key ahead 1 "
        "locked yellow door across ahead 1 right 1 goal ahead 2 right 1"
    )
    assert (FORMAT, describe(envs.observe(env))) == (PINNED_FORMAT, text)
