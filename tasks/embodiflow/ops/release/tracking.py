"""MLflow runs: parameters, live curves, metrics, plots, input digests and the commit."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlflow import MlflowClient, MlflowException
from mlflow.entities import Dataset, DatasetInput, Metric, Param

from embodiflow.files import read_json
from embodiflow.ops.release.connection import artifact_uri, connect, unless_exists
from embodiflow.ops.system.paths import Workspace

if TYPE_CHECKING:
    from embodiflow.ops.pipeline.graph import Stage

__all__ = ["Run", "StageRun", "artifact_uri", "connect", "flattened", "reports_of", "unless_exists"]

REPORTS = "build/metrics"


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= flattened(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def reports_of(stage: "Stage", root: Path) -> list[Path]:
    """The stage's outputs that hold metrics.json, curves.jsonl and plots."""
    return [root / out for out in stage.outs if f"/{REPORTS}/" in f"/{out}"]


class Run:
    def __init__(
        self,
        workspace: Workspace,
        name: str,
        commit: str,
        params: Mapping[str, Any],
        inputs: Mapping[str, str],
    ) -> None:
        self.client, experiment = connect(workspace)
        tags = {"mlflow.source.git.commit": commit, "mlflow.source.name": "embodiflow"}
        self.info = self.client.create_run(experiment, tags=tags, run_name=name).info
        self.id: str = self.info.run_id
        self.client.log_batch(
            self.id, params=[Param(k, str(v)) for k, v in flattened(params).items()]
        )
        data = (
            Dataset(path, md5, "dvc", json.dumps({"path": path})) for path, md5 in inputs.items()
        )
        self.client.log_inputs(self.id, [DatasetInput(dataset, []) for dataset in data])
        self._sent: dict[Path, int] = {}

    def log_curves(self, report: Path, prefix: str = "") -> None:
        """Send the points that have been written since the last call."""
        if not (path := report / "curves.jsonl").exists():
            return
        lines = path.read_text().split("\n")[:-1]
        now = int(1000 * time.time())
        points = map(json.loads, lines[self._sent.get(path, 0) :])
        metrics = [
            Metric(prefix + k, v, now, p["step"])
            for p in points
            for k, v in p.items()
            if k != "step"
        ]
        self.client.log_batch(self.id, metrics)
        self._sent[path] = len(lines)

    def log_report(self, report: Path, prefix: str = "") -> None:
        self.log_curves(report, prefix)
        if (path := report / "metrics.json").exists():
            now, values = int(1000 * time.time()), flattened(read_json(path), prefix)
            numbers = {k: v for k, v in values.items() if isinstance(v, int | float)}
            self.client.log_batch(self.id, [Metric(k, v, now, 0) for k, v in numbers.items()])
        self.client.log_artifacts(self.id, str(report), f"reports/{report.name}")


class StageRun:
    """The run of one stage, made only if the stage does run.

    Training goes on while MLflow is away. What was missed is sent once the outputs are safe.
    """

    def __init__(
        self,
        workspace: Workspace,
        stage: "Stage",
        clone: Path,
        commit: str,
        inputs: Mapping[str, str],
    ) -> None:
        self._arguments = workspace, stage.name, commit, stage.params(), inputs
        self._reports = reports_of(stage, clone)
        self._last_try = clone.with_name(f"{clone.name}.run")
        self._run: Run | None = None
        self._reachable, self.started = True, False

    def start(self) -> None:
        self.started = True
        self.follow()

    def follow(self) -> None:
        try:
            if self._reachable:
                run = self._opened()
                for report in self._reports:
                    run.log_curves(report)
        except MlflowException:
            self._reachable = False

    def finish(self) -> None:
        if self.started:
            run = self._opened()
            for report in self._reports:
                run.log_report(report)
            run.client.set_terminated(run.id)

    def abandon(self) -> None:
        if self._run:
            with suppress(Exception):  # The stage's own failure is the one to report.
                self._run.client.set_terminated(self._run.id, "FAILED")

    def _opened(self) -> Run:
        if not self._run:
            self._run = Run(*self._arguments)
            self._close_last_try(self._run.client)
            self._last_try.write_text(self._run.id)
        return self._run

    def _close_last_try(self, client: MlflowClient) -> None:
        """A machine runs a stage once at a time, so a try that still seems to run was killed."""
        with suppress(FileNotFoundError, MlflowException):
            if client.get_run(last := self._last_try.read_text()).info.status == "RUNNING":
                client.set_terminated(last, "KILLED")
