"""Where a version came from, how two differ, and the workspace that made one."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlflow import MlflowException
from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release.origin import changes, origin_of
from embodiflow.ops.release.versions import Registry, ancestors
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.workspace import empty_folder


def lineage(reference: str, workspace: Workspace | None = None) -> dict[str, Any]:
    """A version's commit, parameters, base model, packages, parent, upstream models and data."""
    registry = Registry(workspace or Workspace.find())
    version = registry.resolve(reference)
    origin = origin_of(registry, version)
    upstream = {
        name: next(
            (int(v.version) for v in registry.versions(name) if v.tags["digest"] == digest), None
        )
        for name, digest in origin["upstream"].items()
    }
    parent = next(ancestors(registry, version), None)
    return {
        "name": version.name,
        "version": int(version.version),
        **origin,
        "upstream": upstream,
        # Its number, or its digest once that version has been deleted.
        "parent": int(parent.version) if parent else origin.get("parent"),
    }


def differences(old: str, new: str, workspace: Workspace | None = None) -> dict[str, list[Any]]:
    """Each part of the lineage that differs, with its old and its new value."""
    return changes(lineage(old, workspace), lineage(new, workspace))


def restore(reference: str, folder: Path, workspace: Workspace | None = None) -> Workspace:
    """Bring back the workspace that made a version, with its data, in a new folder."""
    from embodiflow.ops.pipeline.locks import locked_outputs
    from embodiflow.ops.pipeline.snapshots import Snapshots
    from embodiflow.ops.pipeline.store import DamagedError
    from embodiflow.ops.pipeline.trees import ATTRIBUTES

    workspace = workspace or Workspace.find()
    registry, snapshots = Registry(workspace), Snapshots(workspace)
    version, root = registry.resolve(reference), empty_folder(folder)
    try:
        snapshots.history.check_out(version.tags.get("commit", ""), root, standalone=True)
        git(root, "switch", "--create", "main")
        (root / ATTRIBUTES).unlink()
        snapshots.store.share_with(root, standalone=True)
        hashes = locked_outputs(root)
        snapshots.store.restore(hashes, root, lambda: _copies(registry, version, hashes))
        snapshots.store.copy_to(root, hashes)
    except BaseException as error:
        shutil.rmtree(root)
        if isinstance(error, DamagedError):
            raise EmbodiflowError(f"cannot restore {reference}: {error}") from error
        raise
    return Workspace(root)


def _copies(registry: Registry, version: ModelVersion, hashes: Mapping[str, str]) -> Iterator[Path]:
    """Where else outputs may be: in the workspace, with this version, or with others."""
    yield from (registry.workspace.root / name for name in hashes)
    others = (other for name in registry.names() for other in registry.versions(name))
    # Any version may share a file with this one, but those that hold a whole output come first.
    for each in (version, *sorted(others, key=lambda v: v.tags["digest"] not in hashes.values())):
        with suppress(EmbodiflowError, MlflowException, OSError):
            yield registry.model_folder(each)
        with suppress(EmbodiflowError, MlflowException, OSError):
            yield from registry.artifact(each, "reports").iterdir()
