"""The one stage runner, for a laptop and for workers alike.

A stage runs in a private copy of the run's snapshot. It is given its upstream stages' lock
entries and hands on its own, so stages share nothing but git and DVC's storage.
"""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple, Protocol

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.learning.job import stable_hash
from embodiflow.ops.pipeline.contents import check_inputs
from embodiflow.ops.pipeline.devices import devices_for
from embodiflow.ops.pipeline.graph import (
    SITE_CACHE,
    Entry,
    Graph,
    Stage,
    file_name,
    outputs,
    overlaps,
    read_graph,
)
from embodiflow.ops.pipeline.locks import read_entries, remembered_outputs, write_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.pipeline.store import Store, files_in, md5
from embodiflow.ops.system.events import redact, say
from embodiflow.ops.system.git import outside_git
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised

_DISK_FULL = re.compile(r"No space left on device|Disk quota exceeded|disk is full")
_LEAST_ROOM = 2**20  # Bytes. With fewer left, a failure is the disk's, whatever the stage said.


class Observer(Protocol):
    """What records a stage while it runs."""

    started: bool

    def start(self) -> None: ...
    def follow(self) -> None: ...
    def finish(self) -> None: ...
    def abandon(self) -> None: ...


class Parent(NamedTuple):
    """The model that training goes on from, or why there is none."""

    reason: str
    digest: str = ""


Observe = Callable[[Workspace, Stage, Path, str, Mapping[str, str]], Observer]
ChooseParent = Callable[[Store, Graph, Stage], Parent]  # It also restores it as the stage's output.


def no_parent(store: Store, graph: Graph, stage: Stage) -> Parent:
    return Parent("that was asked for")


def run_stage(
    snapshots: Snapshots,
    commit: str,
    address: str,
    upstream: Mapping[str, Entry],
    observe: Observe,
    choose: ChooseParent = no_parent,
) -> Entry:
    """Bring one stage up to date, store its outputs, and return its lock entry."""
    try:
        return _run(snapshots, commit, address, upstream, observe, choose)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise TransientError(f"stage {address} failed: the disk is full ({error})") from error


def _run(
    snapshots: Snapshots,
    commit: str,
    address: str,
    upstream: Mapping[str, Entry],
    observe: Observe,
    choose: ChooseParent,
) -> Entry:
    workspace, store = snapshots.workspace, snapshots.store
    with snapshots.opened(commit, key := file_name(address)) as clone:
        if not (stage := (graph := read_graph(clone)).get(address)):
            raise EmbodiflowError(f"the run's snapshot has no stage {address}; start a new run")
        check_inputs({address: stage})
        available = outputs(graph, upstream) | stage.tracked
        inputs = {path: digest for path, digest in available.items() if overlaps(path, stage.deps)}
        store.restore(inputs, clone)
        write_entries(clone, graph, upstream)

        checkpoints = workspace.home / "checkpoints" / f"{key}-{_identity(stage, clone)}"
        log = workspace.home / "logs" / f"{key}.log"
        run = observe(workspace, stage, clone, commit, inputs)
        started = time.time()
        try:
            if stage.meta.continues:
                entry = _pin(stage, choose(store, graph, stage), run)
            else:
                _fetch_earlier_result(stage, available, store)
                with devices_for(stage, workspace):
                    _reproduce(stage, clone, checkpoints, log, run, store)
                entry = read_entries(clone, {address: stage})[address]
            store.keep(stage.hashes(entry), clone)
            store.restore(stage.hashes(entry), clone)  # DVC may have reused a damaged copy.
            store.push(stage.hashes(entry).values(), made_since=started)
            snapshots.show(clone, graph, {address: entry})
        except BaseException:
            run.abandon()
            raise
        shutil.rmtree(checkpoints, ignore_errors=True)
        run.finish()
        return entry


def _pin(stage: Stage, parent: Parent, run: Observer) -> Entry:
    """In place of the stage's command, which cannot see the registry and makes an empty folder."""
    say(f"{stage.name}: running")
    run.start()
    if parent.digest:
        say(f"{stage.name}: continuing from {parent.reason}")
    else:
        say(f"{stage.name}: training afresh, because {parent.reason}")
        shutil.rmtree(folder := stage.root / stage.outs[0], ignore_errors=True)
        folder.mkdir(parents=True)
    return stage.entry_on_disk()


def _identity(stage: Stage, clone: Path) -> str:
    """Checkpoints are resumed only by the same command on the same parameters, data and code."""
    contents = [md5(file) for dep in stage.deps for file in files_in(clone / dep)]
    return f"{stable_hash(stage.command, stage.params(), contents):016x}"


def _fetch_earlier_result(stage: Stage, available: Mapping[str, str], store: Store) -> None:
    """What the remote has for the same inputs, for DVC to reuse."""
    if not store.remote:
        return
    digests = set(stage.hashes(stage.current_entry(available) or {}).values())
    with suppress(TransientError):  # It can still train. The upload will report the outage.
        if key := stage.run_cache_key():
            store.remote.download_records(key)
            digests |= remembered_outputs(store.cache, key)
        for digest in digests:
            store.fetch(digest)


def _reproduce(
    stage: Stage, clone: Path, checkpoints: Path, log: Path, run: Observer, store: Store
) -> None:
    command = [sys.executable, "-m", "dvc", "repro", "--single-item", stage.address]
    env = outside_git(python_env(clone)) | {
        "EMBODIFLOW_CHECKPOINTS": str(checkpoints),
        "DVC_SITE_CACHE_DIR": str(clone / SITE_CACHE),
    }
    log.parent.mkdir(exist_ok=True)
    with (clone / ".dvcignore").open("a") as ignored:
        ignored.write("\n__pycache__\n")  # Importing from a folder must not change its hash.
    # Its complaints come through a pipe, since on a full disk they would not reach a file.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        log.open("w", buffering=1, encoding="utf-8") as record,
        supervised(command, cwd=clone, env=env, **pipes) as process,
    ):
        errors: list[str] = []
        listener = Thread(target=errors.extend, args=[process.stderr], daemon=True)
        listener.start()
        running = False
        for line in process.stdout or ():
            record.write(redact(line))
            if line.startswith(("Running stage", "Updating lock", "Generating lock")):
                if running := line.startswith("Running"):
                    say(f"{stage.name}: running")
                    run.start()
            elif running and line.strip() and not line.startswith("> "):
                say(f"{stage.name}: {line.rstrip()}")
                run.follow()
        failed = process.wait()
        listener.join()
        record.write(complaints := redact("".join(errors)))
    if failed:
        print(complaints, flush=True)
        kind, cause = _diagnosis(failed, complaints, clone, store)
        raise kind(f"stage {stage.name} failed: {cause}\nIts log: {log}")
    if not run.started:
        say(f"{stage.name}: reused an earlier result")


def _diagnosis(
    status: int, complaints: str, clone: Path, store: Store
) -> tuple[type[EmbodiflowError], str]:
    """Whether another try can help, and the stage's last words or else DVC's."""
    before, _, verdict = complaints.rpartition("ERROR: ")
    if ended := re.search(r"exited with (-?\d+)\s*$", verdict):
        status, verdict = int(ended[1]), (before.strip().splitlines() or [verdict])[-1]
    cause = verdict.strip() or "no message"
    room = min(shutil.disk_usage(folder).free for folder in (clone, store.cache))
    if room < _LEAST_ROOM or _DISK_FULL.search(complaints):
        return TransientError, f"the disk is full ({cause})"
    if (-status if status < 0 else status - 128) in (signal.SIGKILL, signal.SIGTERM):
        return TransientError, "its process was killed, perhaps for lack of memory"
    return TransientError if status == os.EX_TEMPFAIL else EmbodiflowError, cause
