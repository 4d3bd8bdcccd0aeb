"""Deleting what is proved unneeded. `dvc gc` sees neither the registry nor other workspaces."""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline import needs
from embodiflow.ops.pipeline.locks import locked_outputs
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.pipeline.store import LostError, files_in
from embodiflow.ops.pipeline.sweep import Sweep
from embodiflow.ops.release.about import terms
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace


@dataclass
class Unneeded:
    files: int = 0
    bytes: int = 0
    left_alone: list[str] = field(default_factory=list)  # What could not be judged, and why.


def clean(
    delete: bool = False, remote: bool = False, days: float = 7, workspace: Workspace | None = None
) -> Unneeded:
    """Count, or delete, the data and checkpoints that this workspace's runs have left behind.

    Whatever is younger than `days` stays, since a run that is under way has registered nothing yet.
    """
    if not days >= 0:
        raise EmbodiflowError(f"days has to be 0 or more, not {days}")
    workspace, cutoff = workspace or Workspace.find(), time.time() - days * 86400
    snapshots, found = Snapshots(workspace), Unneeded()
    try:
        sweeps = _sweeps(snapshots, _needed(snapshots, found), cutoff, remote, found)
    except EmbodiflowError as error:
        raise EmbodiflowError(f"nothing was deleted, because {error}") from error
    for place, sweep in sweeps.items():
        found.files, found.bytes = found.files + len(sweep.unneeded), found.bytes + sweep.size()
        if sweep.foreign:
            found.left_alone.append(
                f"{len(sweep.foreign)} files in {place}: another workspace uses them, "
                "or no run of this one put them there"
            )
        if delete:
            sweep.delete()
    for folder in (workspace.home / "checkpoints").glob("*"):
        files = files_in(folder)
        if all(path.stat().st_mtime <= cutoff for path in (folder, *files)):
            found.files += len(files)
            found.bytes += sum(file.stat().st_size for file in files)
            if delete:
                shutil.rmtree(folder)
    return found


def _sweeps(
    snapshots: Snapshots, needed: set[str], cutoff: float, remote: bool, found: Unneeded
) -> dict[str, Sweep]:
    store, workspace = snapshots.store, snapshots.workspace
    private = any(
        store.cache.resolve().is_relative_to(folder.resolve())
        for folder in (workspace.root, workspace.home)
    )
    sweeps = {"the cache": Sweep(store.local, store.owner, needed, cutoff, private)}
    if remote and store.remote and store.remote.can_list:
        with store.remote.reached():
            sweeps["the remote"] = Sweep(store.remote.objects, store.owner, needed, cutoff)
    elif remote and store.remote:
        found.left_alone.append("the remote: one that is reached over HTTP cannot be listed")
    return sweeps


def _needed(snapshots: Snapshots, found: Unneeded) -> set[str]:
    """The data of registered versions, of each DAG's last run, and of the user's own work."""
    registry, store = Registry(snapshots.workspace), snapshots.store
    versions = [version for name in registry.names() for version in registry.versions(name)]
    needed = {digest for version in versions for digest in _behind(version, snapshots)}
    with snapshots.history.whole() as repository:
        others = needs.registration_commits(repository) - {v.tags["commit"] for v in versions}
        if unknown := [commit for commit in others if not _was_deleted(commit, registry)]:
            found.left_alone.append(
                f"the data of {len(unknown)} registrations that this registry does not know: "
                "they were cut short, or went to another MLFLOW_TRACKING_URI"
            )
        digests = needs.in_commits(repository, [*unknown, *needs.latest_commits(repository)])
        digests |= needs.in_own_work(repository)
    # A version can be judged again, on the data of a later run.
    digests |= needs.in_text(" ".join(v.tags.get("terms", "") for v in versions))
    for digest in digests - needed:
        needed.add(digest)
        with suppress(LostError):  # As is usual for a folder that is a stage's input and in git.
            needed.update(store.listing(digest).values())
    return needed


def _behind(version: ModelVersion, snapshots: Snapshots) -> set[str]:
    try:
        with snapshots.opened(version.tags.get("commit", ""), "clean") as clone:
            hashes = list(locked_outputs(clone).items())
        hashes += terms(version)["validation"].items() if "terms" in version.tags else ()
        files = (snapshots.store.listing(digest, name).values() for name, digest in hashes)
        return {digest for _, digest in hashes}.union(*files)
    except EmbodiflowError as error:
        reference = f"{version.name}/{version.version}"
        raise EmbodiflowError(f"what {reference} needs cannot be seen: {error}") from error


def _was_deleted(commit: str, registry: Registry) -> bool:
    """Whether this registry has the finished run that a version was made from, and no version."""
    query = f"tags.`mlflow.source.git.commit` = '{commit}' and attributes.status = 'FINISHED'"
    runs = registry.client.search_runs([registry.experiment], query)
    return bool(runs) and not any(
        registry.client.search_model_versions(f"run_id = '{run.info.run_id}'") for run in runs
    )
