"""A registered version's files, on this machine and checked."""

import filecmp
import shutil
import tempfile
from contextlib import suppress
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

SHARED_BYTES = 2**26  # Smaller files keep their own copies, so that damage to one spares the rest.


def location(workspace: Workspace, version: ModelVersion, path: str) -> str:
    return f"{artifact_uri(workspace, str(version.source)).removesuffix('/model')}/{path}"


def fetch(workspace: Workspace, version: ModelVersion, path: str) -> Path:
    uri = location(workspace, version, path)
    if not (target := _local(uri)):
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


def local_damage(workspace: Workspace, version: ModelVersion) -> str:
    """What is wrong with its files, if the registry keeps them on this machine."""
    if not (folder := _local(location(workspace, version, "model"))):
        return ""
    try:
        return _problem(folder, version) if folder.exists() else "its files are gone"
    except OSError as error:
        return str(error)


def share_large_files(workspace: Workspace, version: ModelVersion, earlier: ModelVersion) -> None:
    """In a registry on this machine, keep one copy of what both hold, such as a local backbone."""
    new, old = (_local(location(workspace, each, "model")) for each in (version, earlier))
    if not new or not old:
        return
    for file in [path for path in new.rglob("*") if path.stat().st_size >= SHARED_BYTES]:
        with suppress(OSError):  # It has no twin, or the file system has no hard links.
            if filecmp.cmp(file, twin := old / file.relative_to(new), shallow=False):
                (link := new.with_name("link")).hardlink_to(twin)
                link.replace(file)


def _local(uri: str) -> Path | None:
    return Path(local_file_uri_to_path(uri)) if uri.startswith(("file:", "/")) else None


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
