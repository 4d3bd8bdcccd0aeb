"""No process outlives the one that supervises it."""

import subprocess
import sys

import psutil
import pytest

from embodiflow.ops.system.processes import supervised
from support import alive, wait_until

PARENT_OF_A_SLEEPER = ["sh", "-c", "sleep 600 & echo $!; wait"]


@pytest.mark.parametrize("kill_the_child", [False, True])
def test_a_grandchild_ends_with_the_child_or_with_the_block(kill_the_child):
    with supervised(PARENT_OF_A_SLEEPER, stdout=subprocess.PIPE) as child:
        sleeper = psutil.Process(int(child.stdout.readline()))
        if kill_the_child:
            child.kill()
            wait_until(lambda: not alive([sleeper]), 10)
    wait_until(lambda: not alive([sleeper]), 10)


def test_a_grandchild_ends_when_the_supervisor_is_killed():
    script = f"""
from embodiflow.ops.system.processes import supervised
with supervised({PARENT_OF_A_SLEEPER}) as child:
    child.wait()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as supervisor:
        sleeper = psutil.Process(int(supervisor.stdout.readline()))
        supervisor.kill()
    wait_until(lambda: not alive([sleeper]), 10)
