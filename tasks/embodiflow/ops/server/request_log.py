"""Requests and their answers, kept privately for a set time."""

import sqlite3
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from embodiflow.ops.server.capacity import Capacity
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.refusals import Refusal
from embodiflow.ops.system.events import warn

FILE = "requests.db"  # In the workspace's home.
DAY = 24 * 3600
PRUNE_SECONDS = 10.0
GATHER_SECONDS = 0.1  # Requests that end this close together share a transaction.

_SET_UP = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    request TEXT NOT NULL,
    model TEXT NOT NULL,
    version INTEGER NOT NULL,
    time REAL NOT NULL,
    expires REAL NOT NULL,
    row TEXT NOT NULL,
    answer TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS by_time ON answers (model, time);
CREATE INDEX IF NOT EXISTS by_expiry ON answers (expires);
"""
_INSERT = "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"


class _Entry(NamedTuple):
    job: Job
    version: int
    time: float
    held: ExitStack


class RequestLog:
    """It writes on a thread and with a queue of its own, so a request never waits or fails for it.

    Without `days` it keeps nothing, and still deletes what has expired.
    """

    def __init__(self, home: Path, model: str, days: float | None, metrics: Metrics) -> None:
        self._path, self._model, self._metrics = home / FILE, model, metrics
        self._seconds = days * DAY if days else None
        self._waiting: deque[_Entry] = deque()
        self._capacity, self._problem = Capacity(), ""
        self._stopped = threading.Event()
        self._writer = threading.Thread(target=self._work, daemon=True)
        self._writer.start()

    def keep(self, job: Job, version: int) -> None:
        """Takes over an answered job, and closes it."""
        with ExitStack() as held:
            held.callback(job.close)
            if not self._seconds:
                return
            try:
                claim = held.enter_context(self._capacity.claim())
                claim.take("rows", job.count)
                claim.take("bytes", sum(map(len, job.rows)))
            except Refusal:
                return self._failed("it cannot keep up", lost=1)
            self._waiting.append(_Entry(job, version, time.time(), held.pop_all()))

    def close(self) -> None:
        """After writing what waits."""
        self._stopped.set()
        self._writer.join()

    def _work(self) -> None:
        prune_at, stopped = 0.0, False
        while not stopped:
            if time.monotonic() >= prune_at:
                self._prune()
                prune_at = time.monotonic() + PRUNE_SECONDS
            stopped = self._stopped.wait(GATHER_SECONDS)
            self._write([self._waiting.popleft() for _ in range(len(self._waiting))])

    def _write(self, entries: list[_Entry]) -> None:
        if not entries:
            return
        try:
            with self._opened() as database, database:
                for entry in entries:
                    database.executemany(_INSERT, self._records(entry))
        except (sqlite3.Error, OSError) as error:
            self._failed(str(error), lost=len(entries))
        for entry in entries:
            entry.held.close()

    def _records(self, entry: _Entry) -> Iterator[tuple[object, ...]]:
        expires = entry.time + (self._seconds or 0)
        shared = (uuid.uuid4().hex, self._model, entry.version, entry.time, expires)
        for row, answer in zip(entry.job.rows, entry.job.answers(), strict=True):
            yield *shared, row.decode(), answer.decode()

    def _prune(self) -> None:
        """A shorter time than before also applies to this model's earlier rows."""
        now = time.time()
        try:
            if not self._path.exists():
                return
            with self._opened() as database:
                with database:
                    database.execute("DELETE FROM answers WHERE expires < ?", [now])
                    if self._seconds:
                        older = "DELETE FROM answers WHERE model = ? AND time < ?"
                        database.execute(older, [self._model, now - self._seconds])
                if database.total_changes:  # The write-ahead file has copies of the rows.
                    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except (sqlite3.Error, OSError) as error:
            self._failed(str(error), lost=0)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """Anew each time, so that the file can be deleted while the server runs."""
        self._path.touch(0o600)
        with closing(sqlite3.connect(self._path)) as database:
            database.executescript(_SET_UP)
            yield database

    def _failed(self, problem: str, lost: int) -> None:
        self._metrics.unlogged.inc(lost)
        if problem != self._problem:
            warn(f"The request log {self._path} failed: {problem}")
        self._problem = problem
