import random

import numpy as np
import pytest
import torch

from embodiflow.encoder.missions import SIDES, VERBS, Mission
from embodiflow.errors import EmbodiflowError
from embodiflow.follower.config import DemonstrationsConfig, FollowerConfig
from embodiflow.follower.demonstrations import demonstrate, held_out, read_view
from embodiflow.follower.model import Follower, shuffled, train_follower
from embodiflow.grid.episodes import oracle_actor, play
from embodiflow.learning.job import Job

ENVS = ("BabyAI-GoToLocal-v0", "BabyAI-PickupLoc-v0")
WORDS = "go pick red green blue purple yellow grey ball box key left right front behind".split()


class Keywords:
    """An encoder that is right by construction, so that only the follower is on trial."""

    size = len(WORDS)

    def embed(self, texts):
        return np.array([[word in text.split() for word in WORDS] for text in texts], np.float32)


@pytest.mark.parametrize("env_id", ENVS)
def test_the_oracle_completes_missions_in_silence(env_id, capsys):
    assert all(episode.success for episode in play(env_id, range(60), oracle_actor))
    assert capsys.readouterr().out == ""


def test_the_follower_learns_and_fails_when_told_another_mission():
    config, job = (
        DemonstrationsConfig(ENVS, 1500, held_out_episodes=30, detours=0.2),
        Job(quiet=True),
    )
    follower = Follower.create(Keywords(), hidden_size=64, seed=0)
    train_follower(follower, demonstrate(config, job), FollowerConfig(12, 128, 0.01, 64, 0, 0), job)
    episodes = held_out(config, "validation")
    assert follower.success(episodes).value > max(
        70, follower.success(episodes, shuffled()).value + 25
    )


def test_a_mission_reads_back_and_held_out_wordings_are_new():
    assert Mission.parse("pick up a box on your left") == Mission(
        "pick up", "", "box", "on your left"
    )
    for forms in (*VERBS.values(), *SIDES.values()):
        assert len({form for split in forms.values() for form in split}) == sum(
            map(len, forms.values())
        )
    assert all(
        "red ball" in text
        for text in Mission.parse("go to the red ball").wordings(random.Random(0), "test")
    )


def test_a_request_is_checked():
    row = {"objects": [[2, 3, 0, 5]], "start": [1, 1, 0], "pose": [1, 2, 3]}
    room, pose = read_view(row)
    follower = Follower.create(Keywords(), 8, seed=0)
    assert follower.probabilities([room], [pose], torch.zeros(1, Keywords.size)).shape == (1, 4)
    for wrong in ({"pose": [0, 9, 0]}, {"objects": [[1, 1]]}, {"start": None}):
        with pytest.raises(EmbodiflowError, match="x, y, heading"):
            read_view(row | wrong)
