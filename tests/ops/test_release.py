"""A workspace that the released commit made and trained opens whole under today's code."""

import io
import json
import subprocess
import sys
import tarfile

import numpy as np
import pytest

from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.checking import load_params
from support import MODELS, add_stages, cli, cli_json, command, commit_all, stages_run

RELEASE = "203c350"
EXAMPLES = """instruction,objects,goal
water the fern,"character,fern",CLEAN(fern)
打开电视,"character,television",ON(television)
"""
OWN_STAGE = """  # Ours.
  count:
    cmd: wc -l < build/split/train.jsonl > build/count
    deps: [build/split/train.jsonl]
    outs: [build/count]
"""
PRIOR = """
import json, mlflow
model = mlflow.pyfunc.load_model("models:/action-prior@champion")
print(json.dumps(model.predict(["key ahead 1 target left 2"])[0]["probabilities"]))
"""

pytestmark = pytest.mark.cluster


def answers(root, env):
    """What each champion says: first what has to be equal, and then what is a float."""

    def ask(*arguments):
        return cli_json(root, *arguments, env=env)

    goals = [
        *ask("interpret", "turn on the tv", "--objects", "character,television"),
        *ask("interpret", "water the fern"),
    ]
    episodes = [
        {key: episode[key] for key in ("success", "actions")}
        for env_id in ("MiniGrid-UnlockPickup-v0", "BabyAI-GoToLocal-v0")
        for episode in ask("play", env_id, "--seeds", "0:2")
    ]
    # The address that the released manual gives.
    registry = {"MLFLOW_TRACKING_URI": f"sqlite:///{root}/.embodiflow/mlflow.db"}
    prior = json.loads(command(root, sys.executable, "-c", PRIOR, env=env | registry).stdout)
    exact = [{k: v for k, v in g.items() if k not in ("confidence", "alternatives")} for g in goals]
    floats = [[goal["confidence"] for goal in goals], prior, *ask("embed", "sit down", "坐下")]
    return exact + episodes, np.concatenate(floats)


def assert_same(found, expected):
    assert found[0] == expected[0]
    assert found[1] == pytest.approx(expected[1], abs=1e-4)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def released(pytestconfig, tmp_path):
    """The variables under which commands run the released code."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=pytestconfig.rootpath)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(tmp_path / "release", filter="data")
    return {"PYTHONPATH": str(tmp_path / "release/tasks")}


def test_a_released_workspace_answers_alike_restores_and_retrains(released, tmp_path):
    root = tmp_path / "workspace"
    cli(tmp_path, "init", root, "--profile", "smoke", env=released)
    assert "workspace_format" not in (params := root / "params.yaml").read_text()
    (tmp_path / "mine.csv").write_text(EXAMPLES, encoding="utf-8")
    cli(root, "data", "add", tmp_path / "mine.csv", env=released)
    params.write_text(params.read_text().replace("clip: 0.2", "clip: 0.3  # ours"))
    add_stages(root, OWN_STAGE)
    commit_all(root)
    cli(root, "run", env=released)
    expected, examples = answers(root, released), (root / "data/examples.jsonl").read_bytes()
    history = {name: cli_json(root, "history", name, env=released) for name in MODELS}

    assert_same(answers(root, {}), expected)
    for name, folder in zip(MODELS, ("prior", "core", "encoder", "follower", "ppo"), strict=True):
        assert len(cli_json(root, "history", name)) == len(history[name])
        cli(root, "restore", f"{name}/1", restored := tmp_path / name)
        assert contents(restored / "build" / folder) == contents(root / "build" / folder) != {}
    assert "run embodiflow upgrade" in cli(root, "run", ok=False).stderr

    cli(root, "upgrade")
    assert "clip: 0.3  # ours" in params.read_text()
    assert OWN_STAGE in (root / "dvc.yaml").read_text()
    assert load_params(root).gate.min_examples == 0
    # Retraining could give the very same weights, and so no new version.
    params.write_text(params.read_text().replace("seed: 0", "seed: 1"))
    assert {"sft", "prior", "ppo", "encoder", "follower"} < set(stages_run(cli(root, "run").stderr))
    assert (root / "data/examples.jsonl").read_bytes() == examples
    assert "fern" in "".join(p.read_text() for p in (root / "build/split").iterdir())
    registry = Registry(Workspace(root))
    for name in MODELS:
        assert int(registry.resolve(f"{name}@champion").version) == 2
    for name in ("goal-interpreter", "action-prior", "instruction-encoder"):
        cli(root, "rollback", name)  # The policy and the follower go back with what is in them.
    assert_same(answers(root, {}), expected)
