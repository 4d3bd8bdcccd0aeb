"""A version in service, answering every client's rows a slice at a time."""

import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting.client import Hosted
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.refusals import Refusal
from embodiflow.ops.server.slices import Slice, Slicer

STUCK_SECONDS = 30.0  # A call this long is ended, if a client of it has given up.


class Batcher:
    """It starts with one holder. Once the last has let go, the version's process is ended."""

    def __init__(self, version: int, model: Hosted, metrics: Metrics) -> None:
        self.version, self.signature = version, model.contract["signature"]
        self._model, self._metrics, self._slicer = model, metrics, Slicer()
        self._jobs: list[Job] = []
        self._holders, self._changed = 1, threading.Condition()
        self._caller = ThreadPoolExecutor(1)
        threading.Thread(target=self._work, daemon=True).start()

    def hold(self) -> None:
        with self._changed:
            self._holders += 1

    def release(self) -> None:
        with self._changed:
            self._holders -= 1
            self._jobs = [job for job in self._jobs if not job.over]
            if not self._holders:
                self._model.close()  # This also ends a call that nobody waits for.
            if self._holders <= 1:
                self._changed.notify_all()

    def unload(self) -> None:
        """End its process once no request holds it. The next request, if any, starts another."""
        with self._changed:
            self._changed.wait_for(lambda: self._holders <= 1)
            self._model.close()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._changed.notify_all()

    def _work(self) -> None:
        with self._caller:
            while rows := self._next():
                self._answer(rows)
                del rows  # An idle server holds on to no request.
        self._model.close()

    def _next(self) -> Slice:
        with self._changed:
            while self._holders:
                if jobs := [job for job in self._jobs if not job.over]:
                    rows = self._slicer.cut(jobs)
                    served = Counter(job for job, _ in rows)
                    self._jobs = sorted(jobs, key=served.__getitem__)  # The least served go first.
                    return rows
                self._changed.wait()
            return []

    def _answer(self, rows: Slice) -> None:
        """A slice that fails is halved until the fault lies with one request, or one row."""
        if not (rows := [(job, at) for job, at in rows if not job.over]):
            return
        if not (refusal := self._try(rows)):
            return
        jobs = list(dict.fromkeys(job for job, _ in rows))
        if refusal.status != 400 and self._holders:
            with suppress(EmbodiflowError, OSError):  # The next call will report it.
                self._model.loaded()  # A new process must not be taken for a stuck one.
        if len(jobs) > 1:
            first = set(jobs[: len(jobs) // 2])
            self._answer([row for row in rows if row[0] in first])
            self._answer([row for row in rows if row[0] not in first])
        elif len(rows) > 1 and refusal.status == 400:
            self._answer(rows[: len(rows) // 2])
            self._answer(rows[len(rows) // 2 :])
        else:
            jobs[0].end(refusal)

    def _try(self, rows: Slice) -> Refusal | None:
        start = time.perf_counter()
        call = self._caller.submit(self._predict, rows)
        while not wait([call], STUCK_SECONDS).done:
            if any(job.over for job, _ in rows):
                self._model.close()
        if isinstance(answers := call.result(), Refusal):
            return answers
        for (job, _), answer in zip(rows, answers, strict=True):
            job.add(answer)
        self._slicer.measured(rows, seconds := time.perf_counter() - start)
        self._metrics.batch(self.version, len(rows), seconds)
        return None

    def _predict(self, rows: Slice) -> Any:
        try:
            return self._model.predict([json.loads(job.rows[at]) for job, at in rows])
        except Exception as error:
            return Refusal.of(error, f"row {rows[0][1] + 1}")
