"""Following a model's champion as it moves."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import TransientError
from embodiflow.hosting.client import Hosted, Worker
from embodiflow.ops.release.files import package
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.server.batching import Batcher
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.system import memory
from embodiflow.ops.system.events import explain, redact, warn
from embodiflow.ops.system.paths import Workspace

POLL_SECONDS = 1.0
FIRST_PAUSE, LONGEST_PAUSE = 15.0, 900.0  # Seconds before a version is loaded again.
HEADROOM = 1.25  # To load beside a version, this many times its memory has to be free.


@dataclass(frozen=True)
class Failure:
    """A champion that did not load."""

    version: int
    reason: str
    pause: float
    retry_at: float


class Champion:
    """The version in service. A new one is loaded beside it, and only then takes over.

    If there is no room for both, the old one is unloaded first, and requests wait for the new one.
    """

    def __init__(self, name: str, workspace: Workspace, metrics: Metrics) -> None:
        self.name, self._registry, self._metrics = name, Registry(workspace), metrics
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._failure: Failure | None = None
        self._is_swapping, self._size = False, 0
        version = self._registry.resolve(name)
        self._serving = self._load(version, package(workspace, version))
        self.health: dict[str, Any] = {}
        self._report(self._serving.version, "")

    @contextmanager
    def held(self) -> Iterator[Batcher | None]:
        """The version in service, which outlives a promotion until the block ends.

        There is none while one version makes room for the next.
        """
        with self._lock:
            if serving := None if self._is_swapping else self._serving:
                serving.hold()
        try:
            yield serving
        finally:
            if serving:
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
            self._report(number, self._failure.reason if self._failure else "")  # Loading is slow.
            try:
                self._switch(version)
            finally:
                self._is_swapping = False
        self._report(number, self._failure.reason if self._failure else "")

    def close(self) -> None:
        with self._lock:
            self._stopped.set()
            self._serving.release()

    def _switch(self, version: ModelVersion) -> None:
        try:
            spare = self._load_somehow(version)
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

    def _load_somehow(self, version: ModelVersion) -> Batcher:
        folder = package(self._registry.workspace, version)
        if memory.available() >= HEADROOM * self._size:
            try:
                return self._load(version, folder)
            except TransientError as error:
                if "memory" not in str(error):  # A GPU's is only found to be short by trying.
                    raise
        warn(f"There is no room for two versions, so requests wait while {version.version} loads")
        with self._lock:
            self._is_swapping = True
        self._serving.unload()
        return self._load(version, folder)

    def _load(self, version: ModelVersion, folder: Path) -> Batcher:
        worker = Worker()
        try:
            model = Hosted(folder, worker).loaded()
        except BaseException:
            worker.close()
            raise
        self._size = memory.peak(worker.process.pid)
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
