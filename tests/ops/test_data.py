"""Users' examples, snapshots, the store and clean-up."""

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.user_files import read_examples
from embodiflow.goals.schema import Example, Goal, split_objects
from embodiflow.ops import cleanup, inference
from embodiflow.ops.examples import add_examples
from embodiflow.ops.lineage import restore
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.runner import run_stage
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.pipeline.store import Store, md5
from embodiflow.ops.release.tracking import StageRun
from embodiflow.ops.system.events import explain
from embodiflow.ops.system.git import git
from embodiflow.ops.workspace import EXAMPLES
from embodiflow.params.checking import load_params
from embodiflow.params.editing import edit_params
from support import MODELS, add_stages, cli, cli_json, command, usual_stages

GOOD = "instruction,objects,goal\nwater it,plant,WET(plant)\nWater it!,plant,wet(plant)\n"


def stale(workspace, settings=()):
    snapshots = Snapshots(workspace)
    with snapshots.opened(snapshots.take(settings), "test") as clone:
        graph = usual_stages(clone)
        return set(graph) - set(current_entries(graph, snapshots.store))


def test_adding_is_all_or_nothing_and_a_second_time_adds_nothing(trained, tmp_path):
    (path := tmp_path / "mine.csv").write_text(GOOD + "sit,,\n")
    with pytest.raises(EmbodiflowError, match="line 4"):
        add_examples(path, trained)
    assert read_examples(trained.root / EXAMPLES) == []
    path.write_text(GOOD)
    assert len(cli_json(trained.root, "data", "check", path)) == 2
    [added] = cli_json(trained.root, "data", "add", path)
    assert added["goal"]["node goals"] == [{"name": "plant", "state": "WET"}]
    assert add_examples(path, trained) == []
    assert stale(trained) == {
        "split",
        "parent",
        "continuation",
        "sft",
        "pools",
        "core",
        "calibrate",
        "interpreter",
        "evaluate_goals",
        "encoder",
        "evaluate_encoder",
        "follower",
        "evaluate_follower",
    }


def test_thirty_examples_of_a_new_task_make_a_champion_that_handles_it(trained, tmp_path):
    scene, wanted = "character, fern, sofa, watering can", Goal.parse("WET(fern); POUR")
    verbs = "water", "moisten", "sprinkle", "irrigate", "soak"
    plants = "the fern", "my fern", "that dry fern", "our fern", "the big fern", "the fern now"
    rows = (f'{verb} {plant},"{scene}",{wanted}\n' for verb in verbs for plant in plants)
    (path := tmp_path / "ferns.csv").write_text("instruction,objects,goal\n" + "".join(rows))
    request = [Example("could you water the little fern", split_objects(scene))]
    assert inference.interpret(request, workspace=trained)[0].goal != wanted

    assert len(add_examples(path, trained)) == 30
    edit_params(trained.root / "params.yaml", {"sft": {"epochs": 12, "balance": 0}})
    cli(trained.root, "run", "goals")
    assert inference.interpret(request, workspace=trained)[0].goal == wanted


def test_a_stage_is_stale_exactly_when_its_parameters_are(trained):
    assert stale(trained, ["schedules.goals=0 5 * * *", "gate.confidence=0.8"]) == set()
    answering = {"calibrate", "interpreter", "evaluate_goals"}
    assert stale(trained, ["pools.recall_weight=1"]) == answering
    assert stale(trained, ["follower.epochs=3"]) == {"follower", "evaluate_follower"}
    assert load_params(trained.root).core.margin == 0.5


def test_edits_made_after_the_snapshot_do_not_reach_its_stages(trained):
    snapshots = Snapshots(trained)
    commit = snapshots.take(["oracle.states=50"])
    assert snapshots.take(["oracle.states=50"]) == commit
    edit_params(trained.root / "params.yaml", {"oracle": {"states": 70}})
    assert (
        run_stage(snapshots, commit, "oracle", {}, StageRun)["params"]["params.yaml"]["oracle"][
            "states"
        ]
        == 50
    )


def test_a_setting_never_reaches_a_shell(trained):
    add_stages(trained.root, "  greet:\n    cmd: echo ${oracle.env}\n")
    with pytest.raises(EmbodiflowError, match="cannot change a stage's command"):
        Snapshots(trained).take(["oracle.env=$(touch pwned)"])
    with pytest.raises(EmbodiflowError, match="not a snapshot's commit"):
        Snapshots(trained).history.check_out("--upload-pack=touch pwned", trained.root)


def test_a_password_in_a_url_is_kept_out_of_messages():
    assert (
        explain(OSError("no answer from https://me:s3cret@host/x"))
        == "no answer from https://***@host/x"
    )


def test_a_corrupt_cache_file_is_mended_or_named(trained, tmp_path):
    name, store = "build/oracle/train.json", Store(trained)
    digest = md5(trained.root / name)

    def corrupt():
        store.path(digest).unlink()
        store.path(digest).write_text("garbage")

    corrupt()
    store.restore({name: digest}, tmp_path / "first")
    assert md5(tmp_path / "first" / name) == digest
    corrupt()
    (trained.root / name).unlink()
    with pytest.raises(EmbodiflowError, match=f"{digest} was corrupt"):
        store.restore({name: digest}, tmp_path / "second")
    assert "oracle" in stale(trained)


def test_clean_up_keeps_what_a_version_needs(trained, tmp_path):
    root = trained.root
    command(root, "dvc", "remote", "add", "--default", "storage", tmp_path / "storage")
    command(root, "dvc", "push")
    snapshots = Snapshots(trained)
    stray = run_stage(snapshots, snapshots.take(["oracle.states=50"]), "oracle", {}, StageRun)[
        "outs"
    ]
    [orphan] = (out["md5"] for out in stray if out["path"].endswith("train.json"))
    copies = [
        snapshots.store.path(orphan),
        tmp_path / "storage/files/md5" / orphan[:2] / orphan[2:],
    ]
    # Only the registry now knows what the versions need.
    (root / "dvc.lock").unlink()
    for ref in git(root, "for-each-ref", "--format=%(refname)", "refs/embodiflow/latest").split():
        git(root, "update-ref", "-d", ref)

    assert cleanup.clean(delete=True, remote=True, workspace=trained).files == 0  # All too young.
    assert cleanup.clean(remote=True, days=0, workspace=trained).files > 0
    assert all(copy.exists() for copy in copies)
    cleanup.clean(delete=True, remote=True, days=0, workspace=trained)
    assert not any(copy.exists() for copy in copies)
    for name in MODELS:
        assert list(
            restore(f"{name}/1", tmp_path / name, trained).root.glob("build/*/embodiflow.json")
        )


def test_telemetry_is_off(tmp_path):
    script = """
import embodiflow
from dvc import analytics
from huggingface_hub import constants
from mlflow.environment_variables import MLFLOW_DISABLE_TELEMETRY
print(analytics.is_enabled(), constants.HF_HUB_DISABLE_TELEMETRY, MLFLOW_DISABLE_TELEMETRY.get())
"""
    inherited = ("DVC_NO_ANALYTICS", "HF_HUB_DISABLE_TELEMETRY", "MLFLOW_DISABLE_TELEMETRY")
    unset = [f"--unset={name}" for name in inherited]
    assert command(tmp_path, "env", *unset, "python", "-c", script).stdout == "False True True\n"
