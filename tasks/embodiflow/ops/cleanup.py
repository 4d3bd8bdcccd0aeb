"""Deleting what nothing needs. `dvc gc` cannot see the registry, and would delete too much."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from embodiflow.ops.pipeline.graph import outputs, read_graph
from embodiflow.ops.pipeline.locks import read_entries
from embodiflow.ops.pipeline.snapshots import LATEST, Snapshots
from embodiflow.ops.pipeline.store import DamagedError, files_in
from embodiflow.ops.release.gate import terms
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace


@dataclass
class Unneeded:
    files: int = 0
    bytes: int = 0


def clean(
    delete: bool = False, remote: bool = False, days: float = 7, workspace: Workspace | None = None
) -> Unneeded:
    """Count, or delete, the cached data and checkpoints that nothing needs.

    Whatever is younger than `days` stays, since a run that is under way has registered nothing yet.
    """
    workspace = workspace or Workspace.find()
    snapshots, found = Snapshots(workspace), Unneeded()
    store, needed = snapshots.store, set(_needed(snapshots))
    cutoff = time.time() - days * 86400
    stores: list[Any] = [store.repo.cache.local]
    if remote and store.remote:
        stores.append(store.repo.cloud.get_remote_odb(None, "clean"))
    for objects in stores:
        for digest in set(objects.all()) - needed:
            path, files = objects.oid_to_path(digest), objects.fs
            if files.fs.modified(path).timestamp() <= cutoff:
                found.files += 1
                found.bytes += files.size(path)
                if delete:
                    files.remove(path)
    for folder in (workspace.home / "checkpoints").glob("*"):
        if folder.stat().st_mtime <= cutoff:
            sizes = [file.stat().st_size for file in files_in(folder)]
            found.files, found.bytes = found.files + len(sizes), found.bytes + sum(sizes)
            if delete:
                shutil.rmtree(folder)
    return found


def _needed(snapshots: Snapshots) -> Iterator[str]:
    """The data of registered versions, of each DAG's last run, and of the user's own commits."""
    workspace, store = snapshots.workspace, snapshots.store
    registry = Registry(workspace)
    versions = [version for name in registry.names() for version in registry.versions(name)]
    digests = {h for v in versions if "terms" in v.tags for h in terms(v)["validation"].values()}
    latest = git(workspace.root, "ls-remote", snapshots.origin, f"{LATEST}/*").splitlines()
    for commit in {v.tags["commit"] for v in versions} | {line.split()[0] for line in latest}:
        with snapshots.opened(commit, "clean") as clone:
            graph = read_graph(clone)
            digests.update(outputs(graph, read_entries(clone, graph)).values())
    for digest in digests:
        yield digest
        try:
            yield from store.listing(digest).values()
        except DamagedError:
            continue  # It is gone already.
    for used in store.repo.used_objs(all_commits=True, all_experiments=True, force=True).values():
        yield from (info.value for info in used)
