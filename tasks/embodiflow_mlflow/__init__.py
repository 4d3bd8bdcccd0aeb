"""An MLflow plugin that finds a local registry's artifacts after it has been moved or copied.

MLflow stores absolute paths and has no call to change them. A registry's artifacts lie in the
folder `artifacts` beside its database, and that folder lists the places at which it has been. A
stored path under one of those is read and written here instead. Any other is left alone.

Every program that imports MLflow loads this. It stands apart from the `embodiflow` package so that
it changes no setting of theirs, and so that a registered version still imports its own code.
"""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

EXPERIMENT = "embodiflow"
FOLDER_TAG = "embodiflow.artifacts"  # Tells the clients of a server where its folder is.
PLACES = ".places"

_RUN_IN_A_WORKSPACE = re.compile(r"(file:.*/\.embodiflow/artifacts)/([0-9a-f]{32})(?:/|$)")


def repository(uri: str, tracking_uri: str | None = None, registry_uri: str | None = None) -> Any:
    """MLflow's entry point for `file:` URIs."""
    # MLflow loads this module in the middle of its own import.
    from mlflow import get_tracking_uri
    from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

    if uri.startswith("file:"):
        uri = locate(uri, tracking_uri or registry_uri or get_tracking_uri())
    elif "%" in uri and os.path.exists(uri):  # MLflow would take a folder a%2Fb for a/b.
        uri = Path(uri).absolute().as_uri()
    if "%25" in uri:  # MLflow goes on with the plain path, which no entry point can claim.
        register()
    return LocalArtifactRepository(uri, tracking_uri, registry_uri)


def register() -> None:
    """Take over `file:` URIs and plain paths in this process, with or without the entry point."""
    from mlflow.store.artifact.artifact_repository_registry import _artifact_repository_registry

    for scheme in ("file", ""):
        _artifact_repository_registry.register(scheme, repository)


def locate(uri: str, tracking_uri: str) -> str:
    """Where an artifact is today, given the URI that this registry has stored for it."""
    if not uri.startswith("file:") or "/artifacts" not in uri:
        return uri
    if not (folder := folder_beside(tracking_uri) or _folder_of_server(uri, tracking_uri)):
        return uri
    known = places(folder)
    # A registry that is older than the list, and that no command has opened here yet.
    if (run := _RUN_IN_A_WORKSPACE.match(uri)) and (folder / run[2]).is_dir():
        known.append(run[1])
    if was := max((p for p in known if f"{uri}/".startswith(f"{p}/")), key=len, default=None):
        return folder.as_uri() + uri.removeprefix(was)
    return uri


def database(tracking_uri: str) -> Path | None:
    """The file of a SQLite registry."""
    if not tracking_uri.startswith("sqlite"):
        return None
    from sqlalchemy import make_url

    return Path(make_url(tracking_uri).database or "").resolve()


def folder_beside(tracking_uri: str) -> Path | None:
    return file.with_name("artifacts") if (file := database(tracking_uri)) else None


def places(folder: Path) -> list[str]:
    listed = folder / PLACES
    return listed.read_text(encoding="utf-8").splitlines() if listed.is_file() else []


def remember(folder: Path, place: str) -> None:
    if place not in places(folder):
        folder.mkdir(exist_ok=True)
        with (folder / PLACES).open("a", encoding="utf-8") as listed:
            listed.write(f"{place}\n")


def _folder_of_server(uri: str, tracking_uri: str) -> Path | None:
    """`embodiflow up` serves the stored paths as they are, to clients on the same machine."""
    local = urlsplit(tracking_uri).hostname in ("127.0.0.1", "localhost")
    if not local or not re.search(r"/artifacts/[0-9a-f]{32}/artifacts", uri):
        return None
    from mlflow import MlflowClient

    experiment = MlflowClient(tracking_uri).get_experiment_by_name(EXPERIMENT)
    tag = experiment and experiment.tags.get(FOLDER_TAG)
    return Path(unquote(urlsplit(tag).path)) if tag else None
