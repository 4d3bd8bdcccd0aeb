"""How much work may wait at once, which bounds the server's memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from embodiflow.ops.server.refusals import Refusal

LIMITS = {"requests": 512, "bytes": 64 * 2**20, "rows": 200_000}


class Capacity:
    def __init__(self) -> None:
        self.used, self._lock = dict.fromkeys(LIMITS, 0), threading.Lock()

    @contextmanager
    def claim(self) -> Iterator["Claim"]:
        """Room for one request, which grows as more is known of it."""
        claim = Claim(self)
        try:
            claim.take("requests", 1)
            yield claim
        finally:
            with self._lock:
                for unit, amount in claim.held.items():
                    self.used[unit] -= amount

    def take(self, unit: str, amount: int, assured: bool) -> None:
        with self._lock:
            if not assured and self.used[unit] + amount > LIMITS[unit]:
                full = f"its queue holds {LIMITS[unit]:,} {unit}"
                raise Refusal(429, f"the server is busy ({full}): try again shortly")
            self.used[unit] += amount


class Claim:
    def __init__(self, capacity: Capacity) -> None:
        self._capacity, self.held = capacity, dict.fromkeys(LIMITS, 0)

    def take(self, unit: str, amount: int) -> None:
        """An equal share of a limit is always granted, so large requests cannot shut small out."""
        share = 0 if unit == "requests" else LIMITS[unit] // LIMITS["requests"]
        self._capacity.take(unit, amount, assured=self.held[unit] + amount <= share)
        self.held[unit] += amount
