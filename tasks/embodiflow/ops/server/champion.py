"""Following a model's champion as it moves."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.hosting.client import Hosted, Worker
from embodiflow.ops.release.files import package
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.server.batching import Batcher
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.system.events import explain, redact, warn
from embodiflow.ops.system.paths import Workspace

POLL_SECONDS = 1.0
FIRST_PAUSE, LONGEST_PAUSE = 15.0, 900.0  # Seconds before a version is loaded again.


@dataclass(frozen=True)
class Failure:
    """A champion that did not load."""

    version: int
    reason: str
    pause: float
    retry_at: float


class Champion:
    """The version in service. A new one is loaded beside it, and only then takes over."""

    def __init__(self, name: str, workspace: Workspace, metrics: Metrics) -> None:
        self.name, self._registry, self._metrics = name, Registry(workspace), metrics
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._failure: Failure | None = None
        self._serving = self._load(self._registry.resolve(name))
        self.health: dict[str, Any] = {}
        self._report(self._serving.version, "")

    @contextmanager
    def held(self) -> Iterator[Batcher]:
        """The version in service, which outlives a promotion until the block ends."""
        with self._lock:
            (serving := self._serving).hold()
        try:
            yield serving
        finally:
            serving.release()

    def follow(self) -> None:
        """Until `close`."""
        while not self._stopped.wait(POLL_SECONDS):
            self.refresh()

    def refresh(self) -> None:
        """Whatever goes wrong, the loaded version goes on answering."""
        try:
            version = self._registry.resolve(self.name)
        except Exception as error:
            return self._report(None, _reason(error))
        number = int(version.version)
        if self._failure and self._failure.version != number:
            self._failure = None
        due = not self._failure or time.monotonic() >= self._failure.retry_at
        if number != self._serving.version and due:
            self._switch(version)
        self._report(number, self._failure.reason if self._failure else "")

    def close(self) -> None:
        with self._lock:
            self._stopped.set()
            self._serving.release()

    def _switch(self, version: ModelVersion) -> None:
        try:
            spare = self._load(version)
        except Exception as error:
            pause = min(2 * self._failure.pause, LONGEST_PAUSE) if self._failure else FIRST_PAUSE
            number = int(version.version)
            reason = f"version {number} did not load: {_reason(error)}"
            self._failure = Failure(number, reason, pause, time.monotonic() + pause)
            self._metrics.failed_loads.inc()
            return
        with self._lock:
            if not self._stopped.is_set():
                self._serving, spare, self._failure = spare, self._serving, None
        spare.release()

    def _load(self, version: ModelVersion) -> Batcher:
        folder, worker = package(self._registry.workspace, version), Worker()
        try:
            model = Hosted(folder, worker).loaded()
        except BaseException:
            worker.close()
            raise
        warn(f"Serving {self.name}/{version.version}")
        return Batcher(int(version.version), model, self._metrics)

    def _report(self, champion: int | None, problem: str) -> None:
        version = self._serving.version
        if problem and problem != self.health["problem"]:
            warn(f"Still serving version {version}: {problem}")
        self._metrics.version.set(version)
        self._metrics.degraded.set(bool(problem))
        self.health = {
            "status": "degraded" if problem else "ok",
            "name": self.name,
            "version": version,
            "champion": champion,
            "problem": problem or None,
        }


def _reason(error: Exception) -> str:
    return explain(error) or redact(repr(error))
