"""Opening the registry: its client, our experiment, and where its artifacts are."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from mlflow import MlflowClient, MlflowException

import embodiflow_mlflow as plugin
from embodiflow import keep_loopback_direct
from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.environment import FOREIGN_MLFLOW
from embodiflow.ops.system.paths import Workspace
from embodiflow.startup import is_command
from embodiflow_mlflow import EXPERIMENT, FOLDER_TAG

_OPENS_ON_RUNS = {"mlflow.experimentKind": "custom_model_development"}  # And not on LLM traces.
_DATABASES = ("postgresql", "mysql", "mssql")

# By default a call to a server that is away is retried for minutes, in silence.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")


def connect(workspace: Workspace) -> tuple[MlflowClient, str]:
    """A client, and the id of the experiment, which is restored or made again if need be."""
    keep_loopback_direct()
    plugin.register()
    if is_command():
        for name in FOREIGN_MLFLOW:
            os.environ.pop(name, None)
    uri = workspace.tracking_uri
    database, folder = plugin.database(uri), plugin.folder_beside(uri)
    own = database == plugin.database(workspace.own_tracking_uri)
    # Two processes must not create one database at once, even from two workspaces.
    with FileLock(f"{database}.lock") if database and not own else workspace.lock("mlflow"):
        if database:
            _check_database(Path(database), folder)
        client = MlflowClient(uri, uri)
        experiment = _experiment(client, artifact_root(workspace))
        if folder:
            _note_place(client, experiment, folder, own)
    return client, experiment.experiment_id


def artifact_root(workspace: Workspace) -> str | None:
    """Where new artifacts go. A server and a file store choose for themselves."""
    if folder := plugin.folder_beside(uri := workspace.tracking_uri):
        return folder.as_uri()
    return (workspace.home / "artifacts").as_uri() if uri.startswith(_DATABASES) else None


def artifact_uri(workspace: Workspace, uri: str) -> str:
    """Where an artifact is today, given the URI that MLflow has stored for it."""
    return plugin.locate(uri, workspace.tracking_uri)


@contextmanager
def unless_exists() -> Iterator[None]:
    """Another machine may have created the same thing first."""
    try:
        yield
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


def _check_database(database: Path, artifacts: Path | None) -> None:
    """MLflow would retry a damaged file for minutes, and take an emptied one for a new registry."""
    if not database.is_file():
        return
    fault = ""
    try:
        with closing(sqlite3.connect(database)) as connection:
            [[tables]] = connection.execute("SELECT count(*) FROM sqlite_master")
        if not tables and artifacts and artifacts.is_dir() and any(artifacts.glob("*/artifacts")):
            fault = "it is empty"
    except sqlite3.OperationalError:  # It is busy or cannot be opened, as MLflow will say.
        return
    except sqlite3.DatabaseError as error:
        fault = str(error)
    if fault:
        raise EmbodiflowError(
            f"the registry's database {database} is damaged: {fault}. Put back a copy of it. Or "
            "move it away, and `embodiflow run` registers the workspace's present models afresh, "
            "without their history or earlier versions."
        )


def _experiment(client: MlflowClient, artifacts: str | None) -> Any:
    def found() -> Any:
        return client.get_experiment_by_name(EXPERIMENT)

    if not (experiment := found()):
        with unless_exists():
            client.create_experiment(EXPERIMENT, artifacts, _OPENS_ON_RUNS)
        return found()
    if experiment.lifecycle_stage == "deleted":  # It holds the history of every champion.
        try:
            client.restore_experiment(experiment.experiment_id)
        except MlflowException:
            if found().lifecycle_stage == "deleted":  # Or else another machine was first.
                raise
    return experiment


def _note_place(client: MlflowClient, experiment: Any, folder: Path, own: bool) -> None:
    """Let the plugin recognise this folder's paths wherever the folder goes next."""
    here, stored = folder.as_uri(), experiment.artifact_location
    if own or stored == here:
        plugin.remember(folder, here)
    if own and stored.startswith("file:") and stored.endswith("/artifacts"):
        plugin.remember(folder, stored)
    if plugin.places(folder) and experiment.tags.get(FOLDER_TAG) != here:
        client.set_experiment_tag(experiment.experiment_id, FOLDER_TAG, here)
