"""Which of the waiting rows the model is asked next."""

from collections import deque
from collections.abc import Sequence
from statistics import median_low

from embodiflow.ops.server.job import Job

SLICE_SECONDS = 0.1
MAX_REQUESTS, MAX_ROWS, MAX_BYTES = 64, 1024, 2**18  # Of a slice, for the model's memory.

Slice = list[tuple[Job, int]]  # Rows, each as its request and its position there.


class Slicer:
    """One-row requests go together. Longer ones share what fits in a moment, row by row.

    Work is measured in bytes, since a model takes longer over a longer row.
    """

    def __init__(self) -> None:
        self._budget = 0.0  # The bytes that the model answers in a slice's time.
        self._quick = deque[float](maxlen=15)  # The seconds that it lately needed for even one row.
        self._shared = False  # Whether the last slice had rows of the longer requests.

    def cut(self, jobs: Sequence[Job]) -> Slice:
        """Earlier jobs come first."""
        single = [(job, job.answered) for job in jobs if job.left == 1][:MAX_REQUESTS]
        longer = [job for job in jobs if job.left > 1]
        # Every other slice is for the one-row requests alone, so that they return sooner.
        self._shared = bool(longer) and not (single and self._shared)
        shares = _within(_in_turn(longer), min(self._budget, MAX_BYTES)) if self._shared else []
        return _within(single, MAX_BYTES) + shares

    def measured(self, rows: Slice, seconds: float) -> None:
        if len(rows) == 1 or seconds < self._least:
            self._quick.append(seconds)
        if self._shared or not self._budget:
            # A slow model gets longer slices, or it would never have two rows at once.
            target = max(SLICE_SECONDS, 2 * self._least)
            self._budget = sum(len(job.rows[at]) for job, at in rows) * target / seconds

    @property
    def _least(self) -> float:
        """The median, so that one slow row does not lengthen everyone's wait."""
        return median_low(self._quick or [0])


def _in_turn(jobs: Sequence[Job]) -> Slice:
    """A request starts with a few rows, since they may be slower than any measured so far."""
    rows: Slice = []
    turn = 0
    while jobs and len(rows) < MAX_ROWS:
        rows += [(job, job.answered + turn) for job in jobs]
        turn += 1
        jobs = [job for job in jobs if turn < min(job.left, 4 + 3 * job.answered)]
    return rows[:MAX_ROWS]


def _within(rows: Slice, budget: float) -> Slice:
    """The first rows that fit, and at least one."""
    for count, (job, at) in enumerate(rows):
        if (budget := budget - len(job.rows[at])) < 0:
            return rows[: max(count, 1)]
    return rows
