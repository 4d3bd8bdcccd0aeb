import numpy as np
import pytest

from embodiflow.follower.agent import Follower, Networks
from embodiflow.follower.config import DemonstrationsConfig, FollowerConfig, FollowerPolicyConfig
from embodiflow.follower.demonstrations import demonstrate
from embodiflow.follower.model import on_arrays
from embodiflow.follower.policy import trained_policy
from embodiflow.follower.reader import trained_reader
from embodiflow.learning.job import Job, stable_hash


def encode(words):
    """An encoder that tells words apart and knows nothing more, so all the rest is learned."""
    return np.array([np.random.default_rng(stable_hash(w)).normal(size=64) for w in words], "f")


@pytest.fixture(scope="session")
def follower():
    levels = tuple(f"BabyAI-{name}-v0" for name in ("GoToLocal", "PickupLoc", "PutNextLocal"))
    job = Job(quiet=True)
    played = demonstrate(DemonstrationsConfig(levels, 450, 1, detours=0.1), job)
    policy = trained_policy(played, FollowerPolicyConfig(12, 128, 0.01, hidden_size=64), job)
    config = FollowerConfig(1, 16, 0.015, hidden_size=32, reworded=0, noise=0, texts=20000)
    reader = trained_reader(encode, config, job)
    return Follower(Networks(encode, *map(on_arrays, (reader, policy.ground, policy.act))))
