"""Kills, races and outages, against `embodiflow run`."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from embodiflow.ops import inference
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.locks import read_entries
from embodiflow.ops.pipeline.store import Store, md5
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.services import Services
from embodiflow.params.editing import edit_params
from support import (
    MODELS,
    add_stages,
    alive,
    cli,
    command,
    family,
    free_port,
    stages_run,
    start,
    usual_stages,
    wait_until,
)

pytestmark = pytest.mark.cluster


@pytest.fixture(autouse=True)
def checkpoint_every_step(monkeypatch):
    monkeypatch.setenv("EMBODIFLOW_CHECKPOINT_SECONDS", "0")


def versions(workspace, name):
    registry = Registry(workspace)
    return [int(version.version) for version in registry.versions(name)], registry.aliases(name)[
        "champion"
    ]


def read_until(run, text):
    lines = []
    while text not in (line := run.stdout.readline()):
        assert line, "".join(lines)
        lines.append(line)
    return "".join(lines)


def kill(run, victim):
    """SIGKILL one process of a run, and see that none of the others is left."""
    processes = family(run.pid)
    [*_, chosen] = (
        process for process in alive(processes) if victim in " ".join(process.cmdline())
    )
    chosen.kill()
    output = run.communicate()[0]
    assert run.returncode
    wait_until(lambda: not alive(processes), 10)
    return output


def test_a_kill_in_each_training_stage_resumes_and_gives_one_new_version(trained):
    longer = {
        "sft": {"epochs": 8},
        "core": {"epochs": 8},
        "prior": {"epochs": 6},
        "encoder": {"epochs": 4},
    }
    edit_params(
        trained.root / "params.yaml",
        longer | {"ppo": {"episodes": 100}, "follower": {"epochs": 100}},
    )
    # The victim is the stage itself, DVC, Airflow or the command in turn.
    plan = {
        "goals": [("sft", "embodiflow.stages sft"), ("core", "dvc repro")],
        "policy": [("prior", "scheduler.once"), ("ppo", "embodiflow run")],
        "encoder": [("encoder", "embodiflow.stages encoder")],
        "follower": [("follower", "embodiflow.stages follower")],
    }
    for dag, kills in plan.items():
        run = start(trained.root, "run", dag)
        for stage, victim in kills:
            read_until(run, f"{stage}: running")
            wait_until(
                lambda s=stage: list(trained.home.glob(f"checkpoints/{s}-*/*/state.pt")), every=0.01
            )
            kill(run, victim)
            assert all(inference.load(name, workspace=trained) for name in MODELS)
            run = start(trained.root, "run", dag)
            assert stages_run(read_until(run, f"{stage}: resuming from step")) == [stage]
        output = run.communicate()[0]
        assert run.returncode == 0, output
    assert [versions(trained, name) for name in MODELS] == [([1, 2], 2)] * len(MODELS)
    assert not list(trained.home.glob("checkpoints/*"))
    registry = Registry(trained)
    assert not registry.client.search_runs([registry.experiment], "status = 'RUNNING'")


def test_a_kill_between_registering_and_promoting(trained):
    name, arguments = "instruction-encoder", ("run", "encoder")
    edit_params(trained.root / "params.yaml", {"encoder": {"size": 64}})
    run = start(trained.root, *arguments)
    read_until(run, "version 2 is registered")
    kill(run, "scheduler.once")
    assert versions(trained, name) == ([1, 2], 1)
    assert inference.embed(["sit"], workspace=trained).shape == (1, 128)
    assert stages_run(cli(trained.root, *arguments).stderr) == []
    assert versions(trained, name) == ([1, 2], 2)
    assert inference.embed(["sit"], workspace=trained).shape == (1, 64)


def test_runs_at_once_train_once_register_once_and_lose_no_lock_entry(trained):
    edit_params(
        trained.root / "params.yaml", {"encoder": {"size": 64}, "ppo": {"learning_rate": 0.002}}
    )
    runs = [start(trained.root, "run", dag) for dag in ("encoder", "encoder", "policy")]
    output = "".join(run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0, 0], output
    assert sorted(stages_run(output)) == [
        "encoder",
        "evaluate_encoder",
        "evaluate_policy",
        "policy",
        "ppo",
    ]
    for name in ("instruction-encoder", "ulps-policy"):
        assert versions(trained, name) == ([1, 2], 2)
        assert [event.version for event in Registry(trained).history(name)] == [1, 2]
    assert "Everything is up to date" in cli(trained.root, "run", "encoder", "policy").stderr


def test_eight_stages_at_once_lose_no_lock_entry(trained):
    add_stages(
        trained.root,
        "  part:\n    foreach: [1, 2, 3, 4, 5, 6, 7, 8]\n    do:\n"
        "      cmd: echo ${item} > build/part${item}\n"
        "      deps: [params.yaml]\n      outs: ['build/part${item}']\n",
    )
    script = """
import sys
from embodiflow.ops.pipeline.runner import run_stage
from embodiflow.ops.release.tracking import StageRun
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.paths import Workspace
snapshots, stage = Snapshots(Workspace.find()), f"part@{sys.argv[1]}"
commit = snapshots.take()
entry = run_stage(snapshots, commit, stage, {}, StageRun)
snapshots.publish(commit, f"dag{sys.argv[1]}", {stage: entry})
"""
    tasks = [
        subprocess.Popen([sys.executable, "-c", script, str(n)], cwd=trained.root)
        for n in range(1, 9)
    ]
    assert [task.wait() for task in tasks] == [0] * 8
    locked = read_entries(trained.root, read_graph(trained.root))
    assert locked.keys() == {*usual_stages(trained.root), *(f"part@{n}" for n in range(1, 9))}
    assert [(trained.root / f"build/part{n}").read_text() for n in range(1, 9)] == [
        f"{n}\n" for n in range(1, 9)
    ]


RETRAIN = ("run", "encoder")


def start_retraining(workspace):
    edit_params(workspace.root / "params.yaml", {"encoder": {"epochs": 6}})
    return start(workspace.root, *RETRAIN)


def fails_clearly_and_then_recovers(workspace, run, message, mend):
    output = run.communicate()[0]
    assert run.returncode == 1
    assert message in output
    assert "Traceback" not in output
    assert "Run the same command again" in output
    mend()
    assert "encoder: step" not in cli(workspace.root, *RETRAIN).stderr
    assert versions(workspace, "instruction-encoder") == ([1, 2], 2)


def test_mlflow_goes_away_during_training(trained, tmp_path, monkeypatch):
    Registry(trained)
    port = free_port()
    server = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--host=127.0.0.1",
        f"--port={port}",
        "--workers=1",
    ]
    server += [f"--backend-store-uri={trained.tracking_uri}"]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    with ExitStack() as stack:

        def serve():
            (services := stack.enter_context(Services(tmp_path))).start(
                "mlflow", server, os.environ
            )
            services.wait_for(f"http://127.0.0.1:{port}/health")

        serve()
        run = start_retraining(trained)
        read_until(run, "encoder: running")
        stack.close()
        fails_clearly_and_then_recovers(trained, run, "MLflow failed", serve)


def test_the_remote_goes_away_during_training(trained, tmp_path):
    command(
        trained.root, "dvc", "remote", "add", "--default", "storage", remote := tmp_path / "storage"
    )
    command(trained.root, "dvc", "push")
    run = start_retraining(trained)
    read_until(run, "encoder: step")
    remote.rename(tmp_path / "away")
    remote.touch()

    def mend():
        remote.unlink()
        (tmp_path / "away").rename(remote)

    fails_clearly_and_then_recovers(trained, run, "DVC remote", mend)


def test_the_disk_fills_as_the_model_is_saved(trained):
    run = start_retraining(trained)
    read_until(run, "encoder: step")
    (out := trained.home / "work/encoder/build/encoder").mkdir()
    (out / "embodiflow.json").symlink_to("/dev/full")
    fails_clearly_and_then_recovers(trained, run, "No space left on device", lambda: None)


def test_a_corrupt_file_in_the_remote_is_named_and_nothing_trains_on_it(trained, tmp_path):
    root, remote = trained.root, tmp_path / "storage"
    command(root, "dvc", "remote", "add", "--default", "storage", remote)
    command(root, "dvc", "push")
    digest = md5(weights := root / "build/prior/head.safetensors")
    (stored := remote / "files/md5" / digest[:2] / digest[2:]).rename(tmp_path / "sound")
    stored.write_text("garbage")
    weights.unlink()
    Store(trained).path(digest).unlink()
    arguments = ("run", "policy", "--set", "ppo.learning_rate=0.002")
    failed = cli(root, *arguments, ok=False).stderr
    assert f"{digest} is corrupt in the DVC remote" in failed
    assert stages_run(failed) == []
    (tmp_path / "sound").replace(stored)
    assert stages_run(cli(root, *arguments).stderr) == ["ppo", "policy", "evaluate_policy"]


def test_a_wheel_makes_a_workspace_whose_stages_follow_its_code(first_run, tmp_path, pytestconfig):
    site = tmp_path / "site"
    command(
        tmp_path,
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        site,
        pytestconfig.rootpath,
    )
    env, root = {"PYTHONPATH": str(site)}, tmp_path / "workspace"
    cli(tmp_path, "init", root, "--profile", "smoke", env=env)
    assert (root / "params.yaml").read_text() == (first_run[0] / "params.yaml").read_text()
    assert len(stages_run(cli(root, "run", "encoder", env=env).stderr)) == 4
    with (site / "embodiflow/encoder/evaluation.py").open("a") as file:
        file.write("UPGRADED = True\n")
    assert stages_run(cli(root, "run", "encoder", env=env).stderr) == ["evaluate_encoder"]
