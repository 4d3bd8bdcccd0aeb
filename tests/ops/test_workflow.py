"""The whole `smoke` workflow, through the real Airflow, DVC and MLflow."""

import json
import os
import shutil
import sys

import mlflow
import pandas
import pytest
from PIL import Image

from embodiflow.ops import inference, registry
from embodiflow.ops.lineage import lineage
from embodiflow.ops.pipeline.store import files_in, md5
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.git import git
from embodiflow.params.editing import edit_params
from support import MODELS, add_stages, cli, cli_json, command, stages_run, usual_stages, webhook


def contents(folder):
    return {file.relative_to(folder): md5(file) for file in files_in(folder)}


def test_a_first_run_ends_with_every_champion_and_commits_nothing(first_run):
    root, run = first_run
    assert sorted(stages_run(run.stderr)) == sorted(usual_stages(root))
    assert "Try next" in run.stdout
    listed = [(m["name"], m["version"], m["aliases"]) for m in cli_json(root, "models")]
    assert listed == [(name, 1, ["champion"]) for name in MODELS]
    assert git(root, "rev-list", "--count", "HEAD") == "1"
    assert git(root, "status", "--short") == "?? dvc.lock"


def test_a_second_run_trains_and_registers_nothing(trained):
    before = Registry(trained).client.search_runs(["1"])
    shutil.rmtree(trained.root / "build/core")
    assert "Everything is up to date" in cli(trained.root, "run").stderr
    assert len(Registry(trained).client.search_runs(["1"])) == len(before)
    assert (trained.root / "build/core/adapter_model.safetensors").exists()


def test_plain_dvc_agrees_and_builds_the_same_model(trained):
    root = trained.root
    assert json.loads(command(root, "dvc", "status", "--json", "dvc.yaml").stdout).keys() == {
        "code"
    }
    command(root, "dvc", "checkout")
    assert "test_all_f1" in command(root, "dvc", "metrics", "show", "--json").stdout
    assert "SFT loss" in command(root, "dvc", "plots", "show", "--json").stdout
    through_airflow = contents(root / "build/prior")
    command(root, "dvc", "repro", "--force", "prior")
    assert contents(root / "build/prior") == through_airflow


def test_runs_hold_parameters_curves_metrics_plots_digests_and_the_commit(trained):
    models = Registry(trained)
    version = models.resolve("action-prior")
    [stage] = models.client.search_runs([models.experiment], "attributes.run_name = 'prior'")
    for run in (stage, models.client.get_run(version.run_id)):
        assert run.info.status == "FINISHED"
        assert run.data.params["prior.epochs"] == "2"
        assert "test_ece" in run.data.metrics
        assert len(models.client.get_metric_history(run.info.run_id, "loss")) == 26
        digests = {data.dataset.name: data.dataset.digest for data in run.inputs.dataset_inputs}
        assert digests["build/oracle/train.json"] == md5(trained.root / "build/oracle/train.json")
        assert (
            git(trained.root, "cat-file", "-t", run.data.tags["mlflow.source.git.commit"])
            == "commit"
        )
        plots = models.client.list_artifacts(run.info.run_id, "reports/prior")
        assert "reports/prior/reliability.png" in [plot.path for plot in plots]
    assert "test_accuracy" in version.description


def test_every_champion_is_a_pyfunc_with_a_signature_and_no_pickle(trained, monkeypatch):
    models = Registry(trained)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", trained.tracking_uri)
    loaded = {name: mlflow.pyfunc.load_model(f"models:/{name}@champion") for name in MODELS}
    for name, model in loaded.items():
        suffixes = {
            file.suffix for file in files_in(models.artifact(models.resolve(name), "model"))
        }
        assert model.metadata.signature
        assert ".safetensors" in suffixes
        assert not suffixes & {".pkl", ".pt", ".pth", ".bin"}

    request = pandas.DataFrame([{"instruction": "watch tv", "objects": "character, television"}])
    [goal] = loaded["goal-interpreter"].predict(request)
    assert goal.keys() >= {"node goals", "edge goals", "action goals", "confidence"}
    assert len(loaded["goal-interpreter"].predict({"instruction": "watch tv"})) == 1
    assert loaded["instruction-encoder"].predict(["sit", "stand"]).shape == (2, 128)
    for name in ("action-prior", "ulps-policy"):
        [answer] = loaded[name].predict(["key ahead 1 target left 2"])
        assert sum(answer["probabilities"]) == pytest.approx(1, abs=1e-3)
    policy, prior = (
        models.model_folder(models.resolve(n)) for n in ("ulps-policy", "action-prior")
    )
    assert contents(policy / "prior") == contents(prior)
    view = {"objects": [[2, 3, 0, 5]], "start": [1, 1, 0], "pose": [1, 2, 3]}
    [answer] = loaded["instruction-follower"].predict(pandas.DataFrame([{"mission": "go", **view}]))
    assert len(answer["probabilities"]) == 4
    seen = {"mission": "go", "image": [[[1, 0, 0]] * 7] * 7, "direction": 0}
    [answer] = loaded["instruction-follower"].predict([seen])
    [answer] = loaded["instruction-follower"].predict([seen | {"session": answer["session"]}])
    assert len(answer["probabilities"]) == 7
    encoder, follower = (models.model_folder(models.resolve(name)) for name in MODELS[2:4])
    assert contents(follower / "encoder") == contents(encoder)
    assert lineage("instruction-follower", trained)["upstream"] == {"instruction-encoder": 1}


def test_the_commands_use_the_champions(trained, tmp_path):
    root = trained.root
    [goal] = cli_json(root, "interpret", "watch tv", "--objects", "character,Television")
    assert {atom["name"] for atom in goal["node goals"]} <= {"character", "television"}
    [vector] = cli_json(root / "data", "embed", "sit down")
    assert vector == pytest.approx(inference.embed(["sit down"], workspace=trained)[0], abs=1e-4)
    assert (
        len(
            list(inference.play("BabyAI-GoToLocal-v0", [0, 1], say="find a key", workspace=trained))
        )
        == 2
    )
    gif = tmp_path / "episode.gif"
    [episode] = inference.play("MiniGrid-UnlockPickup-v0", [3], workspace=trained)
    assert len(episode.notes) == len(episode.actions) > 0
    played = cli_json(
        root, "play", "MiniGrid-UnlockPickup-v0", "--seeds", "3:5", "--oracle", "--gif", gif
    )
    assert [(e["seed"], e["success"], e["actions"][-1]) for e in played] == [
        (3, True, 3),
        (4, True, 3),
    ]
    assert Image.open(gif).n_frames == len(played[0]["actions"]) + 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--set", "ppo.clpi=1"], "ppo.clpi: unknown key"),
        (["run", "polisy"], "nothing called polisy"),
        (["embed", "sit", "--version", "9"], "has no version 9"),
        (["interpret", "--input", "absent.csv"], "absent.csv"),
        (["play", "MiniGrid-UnlockPickup-v0", "--seeds", "5"], "write A:B"),
        (["init", "."], "not empty"),
    ],
)
def test_bad_input_gets_one_line(first_run, arguments, message):
    [line] = cli(first_run[0], *arguments, ok=False).stderr.splitlines()
    assert line.startswith("error: ")
    assert message in line


def test_a_ppo_edit_reruns_ppo_alone_and_can_be_restored_from_a_fresh_clone(trained, tmp_path):
    root = trained.root
    command(root, "dvc", "remote", "add", "--default", "storage", tmp_path / "storage")
    edit_params(root / "params.yaml", {"ppo": {"learning_rate": 0.002}})
    (root / "token.txt").write_text("an untracked secret")
    assert stages_run(cli(root, "run").stderr) == ["ppo", "policy", "evaluate_policy"]
    champions = {m.name: m.version for m in registry.models(trained) if "champion" in m.aliases}
    assert champions == dict.fromkeys(MODELS, 1) | {"ulps-policy": 2}

    origin = lineage("ulps-policy@champion", trained)
    assert list(origin["stages"]) == ["oracle", "prior", "ppo", "policy", "evaluate_policy"]
    assert origin["upstream"] == {"action-prior": 1}
    assert origin["base_model"]["name"] == "random:tiny-bert"
    assert "torch" in origin["packages"]
    changes = cli_json(root, "lineage", "ulps-policy/1", "ulps-policy/2")
    assert {key: pair for key, pair in changes.items() if key.startswith("params")} == {
        "params.ppo.learning_rate": [0.001, 0.002]
    }

    git(tmp_path, "clone", str(root), "fresh")
    command(
        tmp_path / "fresh", "dvc", "remote", "add", "--default", "storage", tmp_path / "storage"
    )
    shutil.rmtree(root / ".dvc/cache")
    restored = tmp_path / "restored"
    cli(
        tmp_path / "fresh",
        "restore",
        "ulps-policy/2",
        restored,
        env={"MLFLOW_TRACKING_URI": trained.tracking_uri},
    )
    for path in (
        "params.yaml",
        "dvc.yaml",
        "dags/embodiflow_dags.py",
        "build/oracle",
        "build/prior",
        "build/ppo",
    ):
        assert contents(restored / path) == contents(root / path) != {}
    assert not (restored / "token.txt").exists()
    assert json.loads(command(restored, "dvc", "status", "--json", "evaluate_policy").stdout) == {}


def test_a_new_stage_needs_no_dag_edit_and_a_rerun_goes_on_from_its_failure(trained, tmp_path):
    root, ready = trained.root, tmp_path / "ready"
    (root / "summarise.py").write_text(
        f"import os, shutil\nassert os.path.exists({str(ready)!r}), 'not ready yet'\n"
        "shutil.copy('build/count-b', 'summary.json')\n"
    )
    add_stages(
        root,
        """
  count:
    foreach: [a, b]
    do:
      cmd: wc -l < build/split/train.jsonl > build/count-${item}
      deps: [build/split/train.jsonl]
      outs: ["build/count-${item}"]
  summarise:
    cmd: python summarise.py
    deps: [summarise.py, build/count-b]
    outs: [summary.json: {cache: false}]
""",
    )
    with webhook() as (url, received):
        failed = cli(root, "run", ok=False, env={"EMBODIFLOW_WEBHOOK": url}).stderr
    assert sorted(stages_run(failed)) == ["count@a", "count@b", "summarise"]
    assert "same command again" not in failed
    assert "stage summarise failed: AssertionError: not ready yet" in failed
    assert str(log := trained.home / "logs/summarise.log") in failed
    assert "Traceback" in log.read_text()
    assert [(event["event"], event["task"]) for event in received] == [("failed", "summarise")]
    ready.touch()
    assert stages_run(cli(root, "run").stderr) == ["summarise"]
    assert (root / "summary.json").read_text().strip() == "74"


def test_the_dags_have_a_task_a_stage_and_parse_without_torch(first_run, tmp_path):
    script = """
import json, runpy, sys
from airflow.sdk import DAG
dags = [d for d in runpy.run_path("dags/embodiflow_dags.py").values() if isinstance(d, DAG)]
assert "torch" not in sys.modules and "mlflow" not in sys.modules
def place(task): return [task.queue, task.pool, sorted(task.upstream_task_ids)]
tasks = {d.dag_id: {task.task_id: place(task) for task in d.tasks} for d in dags}
print(json.dumps([tasks, {d.dag_id: repr(d.timetable) for d in dags}]))
"""
    done = command(
        first_run[0], sys.executable, "-c", script, env={"AIRFLOW_HOME": os.fspath(tmp_path)}
    )
    tasks, schedules = json.loads(done.stdout.splitlines()[-1])
    assert tasks.keys() == {
        "data",
        "goals",
        "policy",
        "encoder",
        "follower",
        *(f"{name}-study" for name in "goal room env shift household follower guidance".split()),
        *(f"promote-{name}" for name in MODELS),
    }
    assert tasks["policy"]["oracle"] == ["default", "default_pool", ["code"]]
    assert tasks["policy"]["ppo"] == ["gpu", "gpu", ["code", "oracle", "prior"]]
    assert {*usual_stages(first_run[0]), "code"} <= {task for dag in tasks.values() for task in dag}
    assert "0 1 * * *" in schedules["goals"]
    assert "embodiflow/results/data" in schedules["goals"]
    assert "embodiflow/results/encoder" in schedules["follower"]
    assert "embodiflow/models/ulps-policy" in schedules["promote-ulps-policy"]
