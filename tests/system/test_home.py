"""The registry is private, survives `git clean`, and goes where its workspace goes."""

import shutil
import sys
from pathlib import Path

import pytest
from mlflow.artifacts import load_text

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release.tracking import Run, artifact_uri, connect
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace
from embodiflow_mlflow import PLACES
from support import command, commit_all

MODEL = """
import mlflow

class Model(mlflow.pyfunc.PythonModel):
    def predict(self, context, model_input):
        return open(context.artifacts["word"]).read()

mlflow.models.set_model(Model())
"""


def logged(workspace, text):
    run = Run(workspace, "run", "commit", {}, {})
    run.client.log_text(run.id, text, "note.txt")
    return f"{run.info.artifact_uri}/note.txt"


def notes(folder):
    return sorted(path.read_text() for path in folder.rglob("note.txt"))


def in_a_larger_repository(workspace, monkeypatch):
    shutil.rmtree(workspace.root / ".git")
    git(workspace.root.parent, "init")
    commit_all(workspace.root.parent)
    return workspace, workspace.root.parent


def as_a_linked_worktree(workspace, monkeypatch):
    git(workspace.root, "worktree", "add", str(linked := workspace.root.with_name("linked")))
    shutil.copytree(workspace.home, linked / ".embodiflow", ignore=shutil.ignore_patterns(".git"))
    return Workspace(linked), linked


def with_a_home_that_git_does_not_ignore(workspace, monkeypatch):
    workspace.home.rename(workspace.root / "state [1]")
    shutil.rmtree(workspace.root / "state [1]/.git")
    monkeypatch.chdir(workspace.root)
    monkeypatch.setenv("EMBODIFLOW_HOME", "state [1]")
    return workspace, workspace.root


@pytest.mark.parametrize(
    "arrange",
    [
        lambda workspace, monkeypatch: (workspace, workspace.root),
        in_a_larger_repository,
        as_a_linked_worktree,
        with_a_home_that_git_does_not_ignore,
    ],
)
def test_git_neither_lists_nor_cleans_the_registry_and_the_cache(workspace, monkeypatch, arrange):
    workspace, top = arrange(workspace, monkeypatch)
    (workspace.root / ".dvc/cache").mkdir(exist_ok=True)
    (workspace.root / ".dvc/cache/note.txt").write_text("cached")
    logged(workspace, "registered")
    assert git(top, "status", "--porcelain") == ""
    database = workspace.home / "mlflow.db"
    git(top, "clean", "-xfd")
    assert database.exists()
    assert notes(top) == ["cached", "registered"]


def test_an_open_home_is_closed_unless_it_is_everyones(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBODIFLOW_HOME", str(tmp_path))
    tmp_path.chmod(0o775)
    assert Workspace(Path()).home.stat().st_mode & 0o777 == 0o700
    tmp_path.chmod(0o1777)
    with pytest.raises(EmbodiflowError, match="set EMBODIFLOW_HOME"):
        connect(Workspace(Path()))
    assert tmp_path.stat().st_mode & 0o777 == 0o777


@pytest.mark.parametrize("has_a_list_of_places", [True, False])
def test_a_copy_neither_reads_nor_writes_the_original(workspace, tmp_path, has_a_list_of_places):
    stored = logged(workspace, "old")
    copy = Workspace(shutil.copytree(workspace.root, tmp_path / "copy"))
    if not has_a_list_of_places:
        (copy.home / "artifacts" / PLACES).unlink()
    next(workspace.home.rglob("note.txt")).write_text("changed in the original")
    assert load_text(artifact_uri(copy, stored)) == "old"
    logged(copy, "new")
    assert notes(copy.root) == ["new", "old"]
    assert notes(workspace.root) == ["changed in the original"]
    shutil.rmtree(next(copy.home.glob(f"artifacts/{stored.split('/')[-3]}")))
    assert artifact_uri(copy, stored).startswith(copy.home.as_uri())


def test_paths_of_other_programs_are_left_alone(workspace):
    for uri in ("s3://bucket/artifacts/a", f"file:///data/artifacts/{'0' * 32}/artifacts/model"):
        assert artifact_uri(workspace, uri) == uri


def test_plain_mlflow_loads_a_version_from_a_moved_workspace(workspace, tmp_path):
    from mlflow import pyfunc

    (tmp_path / "code.py").write_text(MODEL)
    (tmp_path / "word").write_text("hello")
    pyfunc.save_model(
        tmp_path / "model",
        python_model=str(tmp_path / "code.py"),
        artifacts={"word": str(tmp_path / "word")},
        pip_requirements=[],
    )
    run = Run(workspace, "run", "commit", {}, {})
    run.client.log_artifacts(run.id, str(tmp_path / "model"), "model")
    run.client.create_registered_model("mine")
    run.client.create_model_version("mine", f"{run.info.artifact_uri}/model", run.id)
    run.client.set_registered_model_alias("mine", "champion", "1")
    moved = workspace.root.rename(workspace.root.with_name("moved%20here ?#"))
    script = """
import sys, mlflow
print(mlflow.pyfunc.load_model("models:/mine@champion").predict([]), "embodiflow" in sys.modules)
"""
    env = {"MLFLOW_TRACKING_URI": "sqlite:///.embodiflow/mlflow.db"}
    assert command(moved, sys.executable, "-c", script, env=env).stdout == "hello False\n"


def test_a_shared_database_keeps_its_artifacts_beside_it(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/team/team.db")
    stored = logged(workspace, "first")
    shutil.rmtree(workspace.root)
    logged(second := Workspace(tmp_path / "second"), "second")
    assert notes(tmp_path / "team") == ["first", "second"]
    assert load_text(artifact_uri(second, stored)) == "first"
