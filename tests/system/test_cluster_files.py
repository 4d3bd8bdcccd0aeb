"""What the compose file and the start script ask for. `make test-images` runs them for real."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from embodiflow.ops.system.git import git
from embodiflow.ops.system.processes import python_env
from embodiflow.ops.workspace import init

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = YAML(typ="safe").load(DOCKER / "compose.yaml")["services"]
RECORDER = """#!/bin/sh
echo "$*"
echo "$EMBODIFLOW_BRANCH $AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST" >"$AIRFLOW_HOME/source"
"""


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    root = init(tmp_path_factory.mktemp("origin"), "smoke").root
    git(root, "switch", "--create", "lab/trunk")
    return root


@pytest.fixture
def start(origin, tmp_path):
    """Runs start.sh with a program in Airflow's place that prints its arguments."""
    (tmp_path / "airflow").write_text(RECORDER)
    (tmp_path / "airflow").chmod(0o755)

    def run(part, **settings):
        env = python_env() | {
            "AIRFLOW_HOME": str(tmp_path),
            "AIRFLOW__API_AUTH__JWT_SECRET": "x",
            "EMBODIFLOW_GIT_REMOTE": str(origin),
            **settings,
        }
        env["PATH"] = f"{tmp_path}:{env['PATH']}"
        return subprocess.run([DOCKER / "start.sh", part], env=env, capture_output=True, text=True)

    return run


def test_each_image_is_built_once_and_never_pulled():
    ours = [service for service in SERVICES.values() if service["image"].startswith("embodiflow")]
    built = Counter(service["image"] for service in ours if "build" in service)
    assert built == {"embodiflow-cpu": 1, "embodiflow-cuda": 1}
    for service in ours:
        assert service["pull_policy"] == ("build" if "build" in service else "never")
        assert "build" in service or "init" in service["depends_on"]


def test_the_hub_s_token_and_the_keys_of_s3_reach_only_those_who_use_them():
    def given(variable):
        return {name for name, service in SERVICES.items() if variable in service["environment"]}

    assert given("HF_TOKEN") == {"cpu-worker", "gpu-worker"}
    assert given("AWS_SECRET_ACCESS_KEY") == {"cpu-worker", "gpu-worker", "mlflow"}


@pytest.mark.parametrize("part", ["dag-processor", "cpu-worker"])
@pytest.mark.parametrize(("named", "followed"), [("", "lab/trunk"), ("main", "main")])
def test_the_dags_and_the_training_follow_one_branch(start, tmp_path, part, named, followed):
    assert start(part, EMBODIFLOW_BRANCH=named).returncode == 0
    trained, bundles = (tmp_path / "source").read_text().split(" ", 1)
    assert trained == json.loads(bundles)[0]["kwargs"]["tracking_ref"] == followed


def test_a_remote_with_no_default_branch_is_refused(start, tmp_path):
    git(tmp_path, "init", "--bare", "empty.git")
    ended = start("cpu-worker", EMBODIFLOW_GIT_REMOTE=str(tmp_path / "empty.git"))
    assert ended.returncode
    assert "EMBODIFLOW_BRANCH: the git remote has no default branch" in ended.stderr


@pytest.mark.parametrize(
    ("gpus", "slots", "queues"), [("0", 1, "default,gpu"), ("3", 3, "default")]
)
def test_there_is_a_worker_for_each_gpu_or_else_the_cpu_worker_trains(start, gpus, slots, queues):
    assert SERVICES["gpu-worker"]["deploy"]["replicas"] == "${GPUS:-1}"
    assert all("GPUS" in SERVICES[name]["environment"] for name in ("init", "cpu-worker"))
    assert f"pools set gpu {slots} " in start("init", GPUS=gpus).stdout
    assert f"--queues {queues} " in start("cpu-worker", GPUS=gpus).stdout


def test_a_gpu_worker_does_not_start_if_cuda_does_not_work(start):
    ended = start("gpu-worker", CUDA_VISIBLE_DEVICES="")
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "CUDA does not work" in ended.stderr
    assert "not a count" in start("gpu-worker", GPUS="all").stderr
