"""The hash that tells two environments apart when they go by one id."""

import subprocess
import sys

import gymnasium
from minigrid.envs import DoorKeyEnv
from minigrid.wrappers import PositionBonus, StochasticActionWrapper

from embodiflow.grid import signature as module
from embodiflow.grid.signature import signature


def signed(entry_point=DoorKeyEnv, seeds=range(3), **registration):
    gymnasium.register("Signed-v0", entry_point, **registration)
    try:
        return signature("Signed-v0", seeds)
    finally:
        del gymnasium.registry["Signed-v0"]


def test_each_change_under_one_id_changes_the_signature():
    found = [
        signed(),
        signed(seeds=range(1, 4)),
        signed(kwargs={"size": 6}),
        signed(kwargs={"max_steps": 50}),
        signed(max_episode_steps=50),
        signed(max_episode_steps=60),
        signed(lambda: PositionBonus(DoorKeyEnv())),
        signed(lambda: StochasticActionWrapper(DoorKeyEnv(), prob=0.9)),
        signed(lambda: StochasticActionWrapper(DoorKeyEnv(), prob=0.8)),
    ]
    assert len(set(found)) == len(found)
    assert signed() == found[0]


def test_the_file_alone_gives_the_same_signature_in_another_process():
    env_id = "BabyAI-GoToLocal-v0"
    script = (
        "import runpy, sys; sys.modules['embodiflow'] = None;"
        f"print(runpy.run_path({module.__file__!r})['signature']({env_id!r}, range(20)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split()[-1] == signature(env_id, range(20))
