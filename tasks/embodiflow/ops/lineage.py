"""Where a version came from, how two differ, and the workspace that made one."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.ops.release.tracking import flattened
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.workspace import empty_folder


def lineage(reference: str, workspace: Workspace | None = None) -> dict[str, Any]:
    """The commit, parameters, base model, packages, upstream models and data of a version."""
    registry = Registry(workspace or Workspace.find())
    version = registry.resolve(reference)
    origin = read_json(registry.artifact(version, "lineage.json"))
    upstream = {
        name: next(
            (int(v.version) for v in registry.versions(name) if v.tags["digest"] == digest), None
        )
        for name, digest in origin["upstream"].items()
    }
    return {"name": version.name, "version": int(version.version), **origin, "upstream": upstream}


def differences(old: str, new: str, workspace: Workspace | None = None) -> dict[str, list[Any]]:
    """Each part of the lineage that differs, with its old and its new value."""
    before, after = (flattened(lineage(reference, workspace)) for reference in (old, new))
    pairs = {key: [before.get(key), after.get(key)] for key in before | after}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def restore(reference: str, folder: Path, workspace: Workspace | None = None) -> Workspace:
    """Bring back the workspace that made a version, with its data, in a new folder."""
    from embodiflow.ops.pipeline.graph import outputs, read_graph
    from embodiflow.ops.pipeline.locks import read_entries
    from embodiflow.ops.pipeline.snapshots import COMMITS, Snapshots

    workspace = workspace or Workspace.find()
    commit = Registry(workspace).resolve(reference).tags["commit"]
    snapshots, ref = Snapshots(workspace), f"{COMMITS}/{commit}"
    if not workspace.git_remote and not git(workspace.root, "for-each-ref", ref):
        with suppress(EmbodiflowError):  # A clone does not bring these refs along.
            git(workspace.root, "fetch", "origin", f"{ref}:{ref}")
    root = empty_folder(folder)
    try:
        snapshots.check_out(commit, root, depth=())
        git(root, "switch", "--create", "main")
        snapshots.store.share_with(root, cache=False)
        graph = read_graph(root)
        hashes = outputs(graph, read_entries(root, graph))
        snapshots.store.restore(hashes, root)
        snapshots.store.copy_to(root, hashes.values())
    except BaseException:
        shutil.rmtree(root)
        raise
    return Workspace(root)
