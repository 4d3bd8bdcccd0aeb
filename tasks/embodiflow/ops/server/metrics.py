"""What a server tells Prometheus. No label holds anything that a client sent."""

from functools import partial
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from embodiflow.ops.server.capacity import Capacity

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_ROWS = tuple(2**power for power in range(11))


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()

        def of(kind: Any) -> Any:
            return partial(kind, namespace="embodiflow", registry=self.registry)

        counter, gauge, histogram = of(Counter), of(Gauge), of(Histogram)
        self.version = gauge("version", "The version in service.")
        self.degraded = gauge("degraded", "1 while the champion cannot be found or loaded.")
        self.failed_loads = counter("failed_loads", "Attempts to load a champion that failed.")
        self.unlogged = counter("unlogged_requests", "Requests that the log could not keep.")
        self._requests = counter("requests", "Requests to /invocations.", ["status"])
        self._request_seconds = histogram("request_seconds", "Time to reply.", buckets=_SECONDS)
        self._rows = counter("rows", "Rows that the model answered.", ["version"])
        self._batch_rows = histogram("batch_rows", "Rows in a call of the model.", buckets=_ROWS)
        self._batch_seconds = histogram("batch_seconds", "Time of such a call.", buckets=_SECONDS)
        self._queued = gauge("queued", "What the requests under way hold.", ["unit"])

    def watch(self, capacity: Capacity) -> None:
        for unit in capacity.used:
            self._queued.labels(unit).set_function(partial(capacity.used.__getitem__, unit))

    def request(self, status: int, seconds: float) -> None:
        self._requests.labels(status).inc()
        self._request_seconds.observe(seconds)

    def batch(self, version: int, rows: int, seconds: float) -> None:
        self._rows.labels(version).inc(rows)
        self._batch_rows.observe(rows)
        self._batch_seconds.observe(seconds)
