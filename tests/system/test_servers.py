"""What `up` adds to Airflow and MLflow: a password, and pruning."""

import os
import shutil
import sys
import time

import pytest
import requests

from embodiflow.files import read_json
from embodiflow.ops import services
from embodiflow.ops.release.tracking import Run, artifact_uri
from embodiflow.ops.scheduler import maintenance
from embodiflow.ops.scheduler.setup import airflow_env, empty_database
from embodiflow.ops.system.paths import Workspace
from support import command, free_port

RUNS = """
from datetime import UTC, datetime, timedelta
from airflow.models import DagRun, Log
from airflow.models.asset import AssetEvent
from airflow.utils.session import create_session

def add(session, dag, name, state, days):
    then = datetime.now(UTC) - timedelta(days=days)
    session.add(DagRun(dag, name, run_type="manual", state=state, run_after=then, start_date=then))
    session.add(AssetEvent(asset_id=1, source_dag_id=dag, timestamp=then))
    session.add(log := Log(name))
    log.dttm = then

with create_session() as session:
    if not session.query(DagRun).count():
        add(session, "data", "old", "success", 40)
        add(session, "data", "recent", "success", 2)
        add(session, "data", "running", "running", 0)
        add(session, "promote", "waiting", "running", 40)
    else:
        print(*sorted(run.run_id for run in session.query(DagRun)), end="; ")
        print(session.query(AssetEvent).count(), session.query(Log).count())
"""


def aged(path, days):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    for item in (path, path.parent):
        os.utime(item, (time.time() - days * 86400,) * 2)
    return path


def test_pruning_spares_what_is_recent_or_still_waiting(workspace, capsys):
    home = workspace.home / "airflow"
    gone = [aged(home / "logs/dag_id=data/run_id=old/1.log", 40)]
    gone += [gone[0].parent, aged(workspace.home / "logs/stage.log", 40)]
    kept = [
        aged(home / "logs/dag_id=data/run_id=recent/1.log", 2),
        aged(home / "logs/dag_id=promote/run_id=waiting/1.log", 40),
        aged(workspace.home / "logs/recent.log", 2),
        aged(workspace.home / "logs/notes.txt", 40),
    ]
    shutil.copyfile(empty_database(), home / "airflow.db")
    env = airflow_env(home, workspace.root / "dags")
    command(home, sys.executable, "-c", RUNS, env=env)
    services.prune(workspace, env, services.Services(workspace.home / "logs"))
    assert not capsys.readouterr().err
    left = command(home, sys.executable, "-c", RUNS, env=env).stdout
    assert left.endswith("recent running waiting; 4 2\n")
    assert [path for path in (*gone, *kept) if path.exists()] == kept


def test_a_log_is_shortened_under_its_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(maintenance, "LOG_BYTES", 4)
    with (log := tmp_path / "server.log").open("ab", buffering=0) as writer:
        writer.write(b"0123456789")
        maintenance.shorten(log)
        writer.write(b"new")
        maintenance.shorten(log)
    assert (log.read_text(), (tmp_path / "server.log.1").read_text()) == ("new", "6789")


@pytest.mark.cluster
def test_mlflow_needs_its_password_and_serves_a_moved_workspace(workspace, tmp_path, monkeypatch):
    run = Run(workspace, "run", "commit", {}, {})
    run.client.log_text(run.id, "hello", "note.txt")
    moved, port = Workspace(workspace.root.rename(tmp_path / "moved%20 ?#")), free_port()
    Run(moved, "another", "commit", {}, {})
    monkeypatch.setenv("MLFLOW_STATIC_PREFIX", "/elsewhere")
    with services.Services(moved.home / "logs") as servers:
        servers.start("mlflow", *services.mlflow_server(moved, port))
        servers.wait_for(f"{(url := f'http://127.0.0.1:{port}')}/health")
        passwords = moved.home / "mlflow/passwords.json"
        assert passwords.stat().st_mode & 0o077 == 0
        password = read_json(passwords)["admin"]
        note = f"{url}/get-artifact?run_id={run.id}&path=note.txt"
        assert requests.get(note).status_code == 401
        assert requests.get(note, auth=("admin", password)).text == "hello"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", url)
        monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "admin")
        monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", password)
        assert artifact_uri(moved, run.info.artifact_uri).startswith(moved.home.as_uri())
    assert password not in servers.log("mlflow").read_text()
