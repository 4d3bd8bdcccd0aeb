"""One MLflow run: parameters, curves, metrics, plots, input digests and the commit."""

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mlflow import MlflowClient, MlflowException
from mlflow.entities import Dataset, DatasetInput, Metric, Param

from embodiflow.ops.release import loggable
from embodiflow.ops.release.connection import connect
from embodiflow.ops.release.loggable import Point
from embodiflow.ops.system.events import warn
from embodiflow.ops.system.paths import Workspace

_KEY = "embodiflow.key"
_DATASET_NAME_LENGTH, _DIGEST_LENGTH = 500, 36


def find_run(client: MlflowClient, experiment: str, key: str) -> Any:
    return next(iter(client.search_runs([experiment], f"tags.`{_KEY}` = '{key}'")), None)


class Run:
    """A new run, or else the one that has this `key`, which is sent only what it lacks."""

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        commit: str,
        params: Mapping[str, Any],
        inputs: Mapping[str, str],
        key: str | None = None,
    ) -> None:
        self.client, self.experiment = connect(workspace)
        tags = {"mlflow.source.git.commit": commit, "mlflow.source.name": "embodiflow"}
        run = key and find_run(self.client, self.experiment, key)
        run = run or self.client.create_run(
            self.experiment,
            tags=tags | ({_KEY: key} if key else {}),
            run_name=name[: loggable.NAME_LENGTH],
        )
        self.info = run.info
        self.id: str = self.info.run_id
        self._lines_sent: dict[Path, int] = {}
        self._there = {
            (point.key, point.step)
            for metric in run.data.metrics
            for point in self.client.get_metric_history(self.id, metric)
        }
        self._send(
            [Param(*item) for item in loggable.parameters(params).items()],
            lambda some: self.client.log_batch(self.id, params=some, synchronous=True),
        )
        self._send(
            [_input(path, digest) for path, digest in inputs.items()],
            lambda some: self.client.log_inputs(self.id, some),
        )

    def log_curves(self, report: Path, prefix: str = "", ended: bool = False) -> None:
        """Send the points that have been written since the last call."""
        if not (path := report / "curves.jsonl").is_file():
            return
        *lines, unfinished = path.read_bytes().split(b"\n")
        lines += [unfinished] if ended else []
        self._log(
            point
            for number in range(self._lines_sent.get(path, 0), len(lines))
            for point in loggable.curve_points(lines[number], number, prefix)
        )
        self._lines_sent[path] = len(lines)

    def log_report(self, report: Path, prefix: str = "") -> None:
        """A folder of metrics.json, curves.jsonl and plots, or a single file."""
        self.log_curves(report, prefix, ended=True)
        path = report / "metrics.json" if report.is_dir() else report
        if path.is_file() and path.suffix == ".json":
            if (values := loggable.json_object(path.read_bytes())) is None:
                warn(
                    f"{self.info.run_name}: {path.name} is not a JSON object, so it has no metrics"
                )
            self._log(loggable.points(values or {}, prefix))
        if report.is_dir():
            self.client.log_artifacts(self.id, str(report), f"reports/{report.name}")
        elif report.is_file():
            self.client.log_artifact(self.id, str(report), "reports")

    def _log(self, points: Iterable[Point]) -> None:
        now = int(1000 * time.time())
        self._send(
            [Metric(k, v, now, step) for k, v, step in points if (k, step) not in self._there],
            lambda some: self.client.log_batch(self.id, some, synchronous=True),
        )

    def _send(self, items: Sequence[Any], send: Callable[[Any], object]) -> None:
        """MLflow refuses a whole batch for its size or for one item, so the halves are tried."""
        try:
            if items:
                send(items)
        except MlflowException as error:
            refused = error.error_code == "INVALID_PARAMETER_VALUE"
            if not refused or self.client.get_run(self.id).info.lifecycle_stage == "deleted":
                raise
            if len(items) == 1:
                return warn(f"{self.info.run_name}: MLflow refused a value: {error.message[:200]}")
            self._send(items[: len(items) // 2], send)
            self._send(items[len(items) // 2 :], send)


def _input(path: str, digest: str) -> DatasetInput:
    name, source = path[-_DATASET_NAME_LENGTH:], json.dumps({"path": path})
    return DatasetInput(Dataset(name, digest[:_DIGEST_LENGTH], "dvc", source), [])
