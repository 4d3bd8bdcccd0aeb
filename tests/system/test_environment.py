"""Variables mean the same to a child process, whichever folder it runs in."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.ops.system.environment import absolute_tracking_uri, sqlite_uri
from embodiflow.ops.system.processes import python_env
from embodiflow_mlflow import database
from support import command


@pytest.fixture
def here(tmp_path, monkeypatch):
    (folder := tmp_path / "a%2Fb ?#工").mkdir()
    monkeypatch.chdir(folder)
    return folder


@given(st.text("a2F%?#: 工+&=", min_size=1))
def test_any_path_survives_a_sqlite_uri(name):
    uri = sqlite_uri(path := Path("/nowhere", name, "mlflow.db"))
    assert database(uri) == path
    assert absolute_tracking_uri(uri) == uri


@pytest.mark.parametrize("written", ["x.db", "./x.db?timeout=5", "{}/x.db"])
def test_a_sqlite_uri_names_the_file_that_the_user_meant(here, monkeypatch, written):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{written.format(here)}")
    uri = python_env()["MLFLOW_TRACKING_URI"]
    monkeypatch.chdir("/")
    assert database(uri) == here / "x.db"
    assert uri.endswith(written.partition("x.db")[2])


def test_other_tracking_uris(here):
    for folder in ("runs", "./runs", "file:runs", "file:./runs"):
        assert absolute_tracking_uri(folder) == (here / "runs").as_uri()
    for server in ("http://127.0.0.1:5000", "postgresql://a:b@127.0.0.1/c", "databricks"):
        assert absolute_tracking_uri(server) == server


def test_a_child_gets_absolute_paths_and_no_foreign_settings(here, monkeypatch):
    foreign = ("MLFLOW_RUN_ID", "MLFLOW_REGISTRY_URI", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
    paths = ("EMBODIFLOW_HOME", "HF_HOME", "PYTHONPATH", "TMPDIR")
    for name in (*foreign, *paths):
        monkeypatch.setenv(name, "x")
    env = python_env()
    assert {env[name] for name in paths} == {str(here / "x")}
    assert not env.keys() & foreign


@pytest.mark.parametrize(
    ("listed", "direct"), [(".lan", ".lan,localhost,127.0.0.1,::1"), ("*", "*")]
)
def test_loopback_is_exempt_from_a_proxy(monkeypatch, listed, direct):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", listed)
    assert python_env()["no_proxy"] == os.environ["NO_PROXY"] == direct


@pytest.mark.parametrize("name", ["plain", "with:colon"])
def test_a_snapshot_comes_first_on_the_import_path(tmp_path, monkeypatch, name):
    snapshot = tmp_path / name
    for file, text in {
        snapshot / "tasks/embodiflow/__init__.py": "print('package')",
        snapshot / "embodiflow.py": "print('shadow')",
        snapshot / "mine.py": "print('frozen')",
        tmp_path / "mine.py": "print('live')",
    }.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    script = [sys.executable, "-P", "-c", "import embodiflow, mine"]
    assert command(snapshot, *script, env=python_env(snapshot)).stdout == "package\nfrozen\n"
