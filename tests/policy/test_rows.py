"""The policy as a server or a robot uses it."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.game import Game
from embodiflow.learning.config import Backbone
from embodiflow.policy import mixing
from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.kind import PolicyKind
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy

ENV = "MiniGrid-UnlockPickup-v0"


@pytest.fixture
def kind(fp32):
    prior = Prior.create(Backbone("random:tiny-bert"), seed=0, layers=1)
    return PolicyKind(
        UlpsPolicy.create(prior, GuidanceConfig("returns", 1, 0, 0), 8, ENV, 0, "own")
    )


def row(game, session=""):
    seen = game.observation()
    plain = {"image": seen["image"].tolist(), "direction": int(seen["direction"])}
    return {"mission": seen["mission"], **plain, "session": session}


@pytest.fixture
def first():
    (game := Game(ENV)).reset(0)
    return row(game)


def test_a_session_that_gets_only_observations_plays_as_the_saved_policy_does(kind, tmp_path):
    kind.model.adviser.prior.save(tmp_path / "prior")
    kind.model.save(tmp_path / "policy", tmp_path / "prior")
    [episode] = UlpsPolicy.load(tmp_path / "policy").play(ENV, [3], max_steps=40)
    (game := Game(ENV)).reset(3)
    answer = {"session": ""}
    for action in episode.actions:
        _, answer = kind.predict([{"state": "key ahead 1"}, row(game, answer["session"])])
        assert answer["action"] == action
        game.step(action)
    assert len(set(episode.actions)) > 3  # Only a count of revisits gets it out of a loop.


def test_a_state_as_text_gets_no_session(kind):
    assert kind.predict([{"state": "key ahead 1"}])[0].keys() == {"action", "probabilities"}


def test_a_bad_row_says_what_is_wrong(kind, first):
    session = kind.predict([first])[0]["session"]
    for bad, message in [
        ({}, "needs text in `state`, or an observation"),
        ({"mission": "go"}, "`image` and `direction`"),
        (first | {"state": "key ahead 1"}, "not both"),
        (first | {"session": session, "mission": "go"}, "another mission"),
        (first | {"session": session, "direction": 7}, "`direction` is 7"),
    ]:
        with pytest.raises(EmbodiflowError, match=message):
            kind.predict([bad])
    with pytest.raises(EmbodiflowError, match="has the full view"):
        PolicyKind(replace(kind.model, view="full")).predict([first])


def test_a_damaged_session_is_refused(kind, first):
    session, rng = kind.predict([first])[0]["session"], random.Random(0)
    for _ in range(30):
        at = rng.randrange(len(session) - 8)
        damaged = session[:at] + rng.choice(["é", "AAAA", "!A"]) + session[at + 4 :]
        with pytest.raises(EmbodiflowError, match="not one that the policy gave"):
            kind.predict([first | {"session": damaged}])


@pytest.mark.parametrize("rule", mixing.RULES)
def test_numpy_mixes_as_torch_does(rule):
    def mixed(array):
        prior, agent = array([[0.7, 0.3, 0], [1.0, 0, 0]]), array([[0.1, 0.1, 0.8]] * 2)
        weight = mixing.RULES[rule](mixing.entropy(prior), 0.25, array([0, 2]))
        return mixing.mixture(prior, agent, weight)

    np.testing.assert_allclose(mixed(np.array), mixed(torch.tensor), atol=1e-6)


def test_the_text_the_session_and_the_choice_need_neither_torch_nor_an_environment():
    code = "import sys, embodiflow.policy.rows; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not {"torch", "minigrid", "gymnasium"} & set(loaded.split())
