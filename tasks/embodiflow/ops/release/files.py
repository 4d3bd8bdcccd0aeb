"""A registered version's files, on this machine and checked."""

import shutil
import tempfile
from pathlib import Path

from mlflow import MlflowException
from mlflow.artifacts import download_artifacts, get_artifact_repository
from mlflow.entities.model_registry import ModelVersion
from mlflow.utils.file_utils import local_file_uri_to_path

from embodiflow.errors import BrokenModelError
from embodiflow.files import write_json
from embodiflow.hosting.checksum import md5
from embodiflow.hosting.client import RECORD, damage
from embodiflow.ops.release.connection import artifact_uri
from embodiflow.ops.system.paths import Workspace


def location(workspace: Workspace, version: ModelVersion, path: str) -> str:
    return f"{artifact_uri(workspace, str(version.source)).removesuffix('/model')}/{path}"


def fetch(workspace: Workspace, version: ModelVersion, path: str) -> Path:
    uri = location(workspace, version, path)
    if uri.startswith(("file:", "/")):
        target = Path(local_file_uri_to_path(uri))
    else:
        target = _downloads(workspace, version) / path
        with workspace.lock(f"download-{version.run_id}"):
            if not target.exists():
                _download(uri, target, workspace)
    if not target.exists():
        raise _damaged(version, f"has lost its {path}")
    return target


def add(workspace: Workspace, version: ModelVersion, path: str, value: object) -> None:
    """Store a JSON file with the version. Unlike a call on its run, this works on a deleted one."""
    folder, _, name = path.rpartition("/")
    with tempfile.TemporaryDirectory() as scratch:
        write_json(file := Path(scratch, name), value, indent=None)
        uri = location(workspace, version, folder)
        get_artifact_repository(uri, workspace.tracking_uri).log_artifact(str(file))


def package(workspace: Workspace, version: ModelVersion) -> Path:
    """Its MLflow model: weights, code and the record that names them. A bad download is redone."""
    if problem := _problem(folder := fetch(workspace, version, "model"), version):
        if folder.is_relative_to(downloads := _downloads(workspace, version)):
            shutil.rmtree(downloads)
            problem = _problem(fetch(workspace, version, "model"), version)
        if problem:
            raise _damaged(version, f"is damaged: {problem}")
    return folder


def _problem(folder: Path, version: ModelVersion) -> str:
    record = folder / RECORD
    if version.tags.get("record") != (md5(record) if record.exists() else None):
        return f"{RECORD} does not match its checksum"
    return damage(folder, version.tags["digest"])


def _downloads(workspace: Workspace, version: ModelVersion) -> Path:
    return workspace.home / "models" / str(version.run_id)


def _download(uri: str, target: Path, workspace: Workspace) -> None:
    shutil.rmtree(partial := target.with_name("partial"), ignore_errors=True)
    try:
        fetched = download_artifacts(
            uri, dst_path=str(partial), tracking_uri=workspace.tracking_uri
        )
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise
    else:
        Path(fetched).rename(target)


def _damaged(version: ModelVersion, state: str) -> BrokenModelError:
    return BrokenModelError(
        f"{version.name}/{version.version} in the registry {state}. Use `embodiflow rollback` or "
        "`promote` to serve another version. Or delete this one on its page in MLflow, which "
        "`embodiflow up` serves: a run that produces its model then registers it afresh."
    )
