"""Recording stages in MLflow. A record is kept on this machine until MLflow has all of it."""

import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from embodiflow.files import read_json, write_json
from embodiflow.ops.release.connection import artifact_uri, connect, unless_exists
from embodiflow.ops.release.loggable import parameters
from embodiflow.ops.release.runs import Run, find_run
from embodiflow.ops.system.events import explain, warn
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.files import flattened

if TYPE_CHECKING:
    from embodiflow.ops.pipeline.graph import Stage

__all__ = [
    "Run",
    "StageRun",
    "artifact_uri",
    "connect",
    "flattened",
    "reports_of",
    "send_pending",
    "unless_exists",
]

REPORTS = "build/metrics"
PAUSE_SECONDS = 60  # A call to a server that is away holds up the stage's output.
_KEPT = "MLflow has not got its record, which is kept for the next run to send"


def reports_of(stage: "Stage", root: Path) -> list[Path]:
    """The stage's outputs that hold metrics.json, curves.jsonl and plots."""
    return [root / out for out in stage.outs if f"/{REPORTS}/" in f"/{out}"]


@dataclass(frozen=True)
class Attempt:
    """One try of a stage: enough to make its run, or to find it again."""

    name: str
    commit: str = field(compare=False)
    params: dict[str, str]
    inputs: dict[str, str]
    key: str = field(compare=False, default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def read(cls, path: Path) -> "Attempt | None":
        with suppress(FileNotFoundError, ValueError):  # A kill may have cut it short.
            return cls(**read_json(path))
        return None

    def open(self, workspace: Workspace) -> Run:
        return Run(workspace, **asdict(self))


class StageRun:
    """The run of one stage, made only if the stage does run.

    Training goes on while MLflow is away. What was missed is sent once the outputs are safe, or
    else by a later try or run.
    """

    def __init__(
        self,
        workspace: Workspace,
        stage: "Stage",
        clone: Path,
        commit: str,
        inputs: Mapping[str, str],
    ) -> None:
        self._workspace, self._reports = workspace, reports_of(stage, clone)
        self._attempt = Attempt(stage.name, commit, parameters(stage.params()), dict(inputs))
        self._note = _pending(workspace) / f"{clone.name}.json"
        self._unfinished = Attempt.read(self._note)
        self._run: Run | None = None
        self._next_try, self.started = 0.0, False

    def start(self) -> None:
        self.started = True
        write_json(self._note, asdict(self._attempt))
        self.follow()

    def follow(self) -> None:
        if time.monotonic() < self._next_try:
            return
        try:
            if not self._run:
                self._run = self._attempt.open(self._workspace)
                self._close_unfinished(self._run)
            for report in self._reports:
                self._run.log_curves(report)
        except Exception:  # Whatever it is, `finish` meets it again and reports it.
            self._run, self._next_try = None, time.monotonic() + PAUSE_SECONDS

    def finish(self) -> None:
        """Call this for a reused result too: the try that made it may not have been recorded."""
        attempt = self._attempt if self.started else self._unfinished
        if attempt and attempt == self._attempt:
            self._keep(attempt)
        if error := _send_kept(self._workspace).get(self._attempt.name):
            warn(f"{self._attempt.name}: {_KEPT}")
            raise error

    def abandon(self) -> None:
        if self.started:
            with suppress(Exception):  # The stage's own failure is the one to report.
                run = self._run or self._attempt.open(self._workspace)
                run.client.set_terminated(run.id, "FAILED")

    def _keep(self, attempt: Attempt) -> None:
        """The reports are copied, since the clone is about to be deleted."""
        draft = self._note.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        write_json(draft / "attempt.json", asdict(attempt))
        for number, report in enumerate(self._reports):
            (copy := draft / str(number) / report.name).parent.mkdir()
            if report.is_dir():
                shutil.copytree(report, copy, ignore_dangling_symlinks=True)
            elif report.is_file():
                shutil.copyfile(report, copy)
        draft.rename(draft.with_name(f"{time.time_ns()}-{attempt.key}.run"))
        self._note.unlink(missing_ok=True)

    def _close_unfinished(self, run: Run) -> None:
        """A machine runs a stage once at a time, so a try that still seems to run was killed."""
        last = self._unfinished and find_run(run.client, run.experiment, self._unfinished.key)
        if last and last.info.status == "RUNNING":
            run.client.set_terminated(last.info.run_id, "KILLED")


def send_pending(workspace: Workspace) -> None:
    """Send the records that MLflow missed. One that fails again is kept, and stops nothing."""
    for name, error in _send_kept(workspace).items():
        warn(f"{name}: {_KEPT} ({explain(error) or repr(error)})")


def _send_kept(workspace: Workspace) -> dict[str, Exception]:
    """Oldest first. Returns the failures, by stage."""
    failures = {}
    with workspace.lock("unlogged"):
        for folder in sorted(_pending(workspace).glob("*.run")):
            if attempt := Attempt.read(folder / "attempt.json"):
                try:
                    run = attempt.open(workspace)
                    for report in sorted(folder.glob("*/*")):
                        run.log_report(report)
                    run.client.set_terminated(run.id)
                except Exception as error:
                    failures[attempt.name] = error
                    continue
            shutil.rmtree(folder)
    return failures


def _pending(workspace: Workspace) -> Path:
    return workspace.home / "unlogged"
