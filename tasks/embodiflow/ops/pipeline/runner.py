"""The one stage runner, for a laptop and for workers alike.

A stage runs in a private copy of the run's snapshot. It is given its upstream stages' lock
entries and hands on its own, so stages share nothing but git and DVC's storage.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.job import stable_hash
from embodiflow.ops.pipeline.graph import (
    SITE_CACHE,
    Entry,
    Stage,
    file_name,
    outputs,
    overlaps,
    read_graph,
)
from embodiflow.ops.pipeline.locks import read_entries, write_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.pipeline.store import files_in, md5
from embodiflow.ops.system.events import redact, say
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised


class Observer(Protocol):
    """What records a stage while it runs."""

    started: bool

    def start(self) -> None: ...
    def follow(self) -> None: ...
    def finish(self) -> None: ...
    def abandon(self) -> None: ...


Observe = Callable[[Workspace, Stage, Path, str, Mapping[str, str]], Observer]


def run_stage(
    snapshots: Snapshots, commit: str, address: str, upstream: Mapping[str, Entry], observe: Observe
) -> Entry:
    """Bring one stage up to date, store its outputs, and return its lock entry."""
    workspace, store = snapshots.workspace, snapshots.store
    with snapshots.opened(commit, key := file_name(address)) as clone:
        if not (stage := (graph := read_graph(clone)).get(address)):
            raise EmbodiflowError(f"the run's snapshot has no stage {address}; start a new run")
        available = outputs(graph, upstream) | stage.tracked
        inputs = {path: digest for path, digest in available.items() if overlaps(path, stage.deps)}
        store.restore(inputs, clone)
        write_entries(clone, graph, upstream)

        checkpoints = workspace.home / "checkpoints" / f"{key}-{_identity(stage, clone)}"
        log = workspace.home / "logs" / f"{key}.log"
        run = observe(workspace, stage, clone, commit, inputs)
        try:
            _reproduce(stage, clone, checkpoints, log, run, pull=bool(store.remote))
            entry = read_entries(clone, {address: stage})[address]
            store.keep(stage.hashes(entry), clone)
            store.restore(stage.hashes(entry), clone)  # DVC may have reused a damaged copy.
            store.push(stage.hashes(entry).values())
            snapshots.show(clone, graph, {address: entry})
        except BaseException:
            run.abandon()
            raise
        shutil.rmtree(checkpoints, ignore_errors=True)
        run.finish()
        return entry


def _identity(stage: Stage, clone: Path) -> str:
    """Checkpoints are resumed only by the same command on the same parameters, data and code."""
    contents = [md5(file) for dep in stage.deps for file in files_in(clone / dep)]
    return f"{stable_hash(stage.command, stage.params(), contents):016x}"


def _reproduce(
    stage: Stage, clone: Path, checkpoints: Path, log: Path, run: Observer, pull: bool
) -> None:
    options = ["--single-item", *["--pull"] * pull]
    command = [sys.executable, "-m", "dvc", "repro", *options, stage.address]
    env = python_env(clone) | {
        "EMBODIFLOW_CHECKPOINTS": str(checkpoints),
        "DVC_SITE_CACHE_DIR": str(clone / SITE_CACHE),
    }
    log.parent.mkdir(exist_ok=True)
    errors = clone / ".dvc" / "stderr"
    with (
        log.open("w", buffering=1, encoding="utf-8") as record,
        errors.open("w") as stderr,
        supervised(command, cwd=clone, env=env, stdout=subprocess.PIPE, stderr=stderr) as process,
    ):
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
        record.write(complaints := redact(errors.read_text(errors="replace")))
    if failed:
        print(complaints, flush=True)
        raise EmbodiflowError(f"stage {stage.name} failed: {_cause(complaints)}\nIts log: {log}")
    if not run.started:
        say(f"{stage.name}: reused an earlier result")


def _cause(complaints: str) -> str:
    """The stage's last words, or else DVC's."""
    before, _, verdict = complaints.partition("ERROR: ")
    killed = "exited with -" in verdict or "exited with 137" in verdict
    if killed:
        return "its process was killed, perhaps for lack of memory"
    own = before.strip().splitlines() if "exited with" in verdict else []
    return own[-1] if own else verdict.strip() or "no message"
