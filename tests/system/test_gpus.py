"""Tasks that train at once get GPUs of their own. The devices here are only names."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import tiny
from embodiflow.errors import EmbodiflowError
from embodiflow.ops.scheduler.setup import gpu_env
from embodiflow.ops.system.gpus import NEEDED, VISIBLE, claimed
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.editing import edit_params
from support import wait_until

TASK = """
import os, pathlib, sys
from embodiflow.ops.system.gpus import claimed
from embodiflow.ops.system.paths import Workspace
with claimed(Workspace(pathlib.Path(sys.argv[1])), int(sys.argv[2])):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def machine(monkeypatch):
    def has(devices, slots):
        for name, value in {VISIBLE: devices, **gpu_env(slots)}.items():
            monkeypatch.setenv(name, value)

    return has


@contextmanager
def task(root, processes=1):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", TASK, root, str(processes)], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def devices_of(process):
    return process.stdout.readline().strip()


@pytest.mark.parametrize(
    ("devices", "first", "second"),
    [("0,1", "0", "1"), ("4, GPU-a,6", "4,6", "GPU-a"), ("7", "7", "7"), ("", "", "")],
)
def test_two_tasks_divide_the_gpus(machine, tmp_path, devices, first, second):
    machine(devices, slots=2)
    with task(tmp_path) as other:
        assert devices_of(other) == first
        with claimed(Workspace(tmp_path)):
            assert os.environ[VISIBLE] == second
    assert os.environ[VISIBLE] == devices


def test_a_task_waits_for_a_gpu_for_each_process_and_a_killed_one_frees_its_own(machine, tmp_path):
    machine("0,1", slots=2)
    with ThreadPoolExecutor() as pool, task(tmp_path) as small:
        assert devices_of(small) == "0"
        with task(tmp_path, processes=2) as large:
            got = pool.submit(devices_of, large)
            wait_until((tmp_path / ".embodiflow/locks/gpu-1.lock").exists)
            assert not got.done()
            small.kill()
            assert got.result(120) == "1,0"


@pytest.mark.parametrize(
    ("queue", "processes", "seen"), [("gpu", 2, "0,1"), ("default", 1, "0,1,2")]
)
def test_a_stage_sees_the_gpus_that_it_was_given(machine, tmp_path, queue, processes, seen):
    workspace = tiny.workspace(tmp_path / "w", f"echo ${VISIBLE} > out")
    stages = (workspace.root / "dvc.yaml").read_text().replace("[seed]", "[sft.processes]")
    tiny.write(workspace.root, {"dvc.yaml": f"{stages}    meta: {{queue: {queue}}}\n"})
    edit_params(workspace.root / "params.yaml", {"sft": {"processes": processes}})
    machine("0,1,2", slots=3)
    tiny.run(workspace)
    assert (workspace.root / "out").read_text().strip() == seen


def test_a_task_that_needs_a_gpu_fails_by_name_without_one(machine, monkeypatch, tmp_path):
    machine("", slots=1)
    monkeypatch.setenv(NEEDED, "1")
    named = pytest.raises(EmbodiflowError, match=r"CUDA does not work: .*(CUDA|NVIDIA)")
    with named, claimed(Workspace(tmp_path)):
        pytest.fail("it trained on the CPU")
