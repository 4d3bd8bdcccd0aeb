"""What a stage reports reaches MLflow, whatever it holds and however late."""

import json
import math
import shutil
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlflow import MlflowException
from mlflow.entities import ViewType
from mlflow.utils.validation import _validate_metric_name

from embodiflow.ops.release import loggable
from embodiflow.ops.release.tracking import StageRun, connect, send_pending
from support import command, free_port


def stage_run(workspace, params=None, **files):
    """The record of a stage that has written these files."""
    clone = workspace.home / "work/mine"
    shutil.rmtree(clone, ignore_errors=True)
    (report := clone / "build/metrics/mine").mkdir(parents=True)
    for name, text in files.items():
        (report / {"metrics": "metrics.json", "curves": "curves.jsonl"}[name]).write_text(text)
    stage = SimpleNamespace(name="mine", outs=["build/metrics/mine"], params=lambda: params or {})
    return StageRun(workspace, stage, clone, "commit", {"data": "0" * 32})


def record(workspace, params=None, **files):
    (run := stage_run(workspace, params, **files)).start()
    run.finish()


def runs(workspace):
    client, experiment = connect(workspace)
    return client.search_runs([experiment], order_by=["start_time"])


def steps(workspace, run, name):
    return sorted(m.step for m in connect(workspace)[0].get_metric_history(run.info.run_id, name))


@given(st.text() | st.text("./a@ ", max_size=8) | st.text("a/", min_size=245))
def test_mlflow_accepts_every_name_and_a_plain_one_is_unchanged(name):
    _validate_metric_name(accepted := loggable.accepted_name(name))
    assert loggable.accepted_name(accepted) == accepted


def test_odd_names_values_and_lines_lose_nothing_else(workspace):
    metrics = {"recall@5": 0.5, "f(a)": 1, "f[a]": 2, "nan": math.nan, "big": 10**400, "ok": True}
    lines = [json.dumps({"step": step, "loss": 1.0}) for step in range(1200)]
    lines += ["{broken", "[1]", "", '{"step": NaN, "loss": 2, "note": "text"}']
    params = {"a$b": "x" * 7000, "many": {f"p{n}": n for n in range(150)}}
    record(workspace, params, metrics=json.dumps(metrics), curves="\n".join(lines))
    [run] = runs(workspace)
    assert run.info.status == "FINISHED"
    assert math.isnan(run.data.metrics.pop("nan"))
    assert sorted(run.data.metrics.values()) == [0.5, 1, 1, 2, 2]
    assert run.data.metrics["recall_at_5"] == 0.5
    assert steps(workspace, run, "loss") == [*range(1200), 1203]
    assert len(run.data.params) == 151


def test_a_value_that_mlflow_still_refuses_is_named(workspace, monkeypatch, capsys):
    monkeypatch.setattr(loggable, "accepted_name", str)
    record(workspace, metrics='{"a": 1, "b@": 2, "c": 3}')
    assert runs(workspace)[0].data.metrics == {"a": 1, "c": 3}
    assert "b@" in capsys.readouterr().err


def test_a_malformed_report_is_named_and_uploaded(workspace, capsys):
    record(workspace, metrics="{", curves='{"step": 1, "loss": 3}\n')
    assert runs(workspace)[0].data.metrics == {"loss": 3}
    assert "metrics.json is not a JSON object" in capsys.readouterr().err
    assert [p.read_text() for p in workspace.home.glob("artifacts/**/metrics.json")] == ["{"]


@pytest.mark.parametrize("send", [send_pending, lambda workspace: stage_run(workspace).finish()])
def test_what_mlflow_missed_is_sent_later_and_once(workspace, monkeypatch, send):
    run = stage_run(workspace, metrics='{"accuracy": 0.9}', curves='{"step": 1, "loss": 3}\n')
    run.start()
    with monkeypatch.context() as outage:
        outage.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{free_port()}")
        outage.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        with pytest.raises(MlflowException):
            run.finish()
        send_pending(workspace)
    shutil.rmtree(workspace.home / "work")
    send(workspace)
    send(workspace)
    [run] = runs(workspace)
    assert (run.info.status, run.data.metrics) == ("FINISHED", {"accuracy": 0.9, "loss": 3})
    assert steps(workspace, run, "loss") == [1]


def test_a_reused_result_finishes_the_try_that_made_it_and_no_other(workspace):
    (first := stage_run(workspace, {"rate": 1})).start()
    first.abandon()
    stage_run(workspace, {"rate": 2}, metrics='{"accuracy": 0.2}').finish()
    assert [(r.info.status, r.data.metrics) for r in runs(workspace)] == [("FAILED", {})]
    stage_run(workspace, {"rate": 1}, metrics='{"a": 0.1}').finish()
    assert [(r.info.status, r.data.metrics) for r in runs(workspace)] == [("FINISHED", {"a": 0.1})]


def test_the_next_try_marks_a_killed_one(workspace):
    stage_run(workspace).start()
    record(workspace)
    assert [run.info.status for run in runs(workspace)] == ["KILLED", "FINISHED"]


def purge(workspace, client, experiment):
    client.delete_experiment(experiment)
    uri = workspace.tracking_uri
    gc = ["-m", "mlflow", "gc", f"--backend-store-uri={uri}", f"--tracking-uri={uri}"]
    command(workspace.root, sys.executable, *gc)
    assert experiment not in [e.experiment_id for e in client.search_experiments(ViewType.ALL)]


@pytest.mark.parametrize(
    "tidy",
    [
        lambda workspace, client, experiment: client.delete_experiment(experiment),
        lambda workspace, client, experiment: client.rename_experiment(experiment, "old"),
        lambda workspace, client, _: client.delete_run(runs(workspace)[0].info.run_id),
        purge,
    ],
)
def test_tidying_up_in_mlflow_during_a_stage_loses_nothing(workspace, tidy):
    run = stage_run(workspace, metrics='{"accuracy": 0.9}', curves='{"step": 1, "loss": 3}\n')
    run.start()
    tidy(workspace, *connect(workspace))
    run.follow()
    run.finish()
    [run] = runs(workspace)
    assert (run.info.status, run.data.metrics) == ("FINISHED", {"accuracy": 0.9, "loss": 3})
