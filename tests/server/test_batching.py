"""Many clients' rows through one version's process."""

import json
import tracemalloc
from contextlib import ExitStack, closing

import numpy as np
import pytest

from embodiflow.hosting.client import RECORD, Hosted, Worker
from embodiflow.hosting.rows import encode
from embodiflow.ops.server import batching
from embodiflow.ops.server.capacity import LIMITS, Capacity
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.reading import MAX_BYTES, MAX_ROWS
from embodiflow.ops.server.refusals import Refusal
from embodiflow.ops.server.slices import SLICE_SECONDS, Slicer
from support import wait_until

KIND = """
import os, time
from embodiflow.kind import Card, Kind, Signature

class Echo(Kind):
    signature, card, measure = Signature({"text": str}), Card("Repeats its rows."), None

    @classmethod
    def load(cls, path):
        return cls(path)

    def predict(self, rows):
        texts = [row["text"] for row in rows]
        while "wait" in texts and not (self.model / "go").exists():
            (self.model / "waiting").touch()
            time.sleep(0.01)
        if "exit" in texts:
            os._exit(3)
        if "bad" in texts:
            raise ValueError("it is bad")
        return [[float(text) if text == "nan" else text, len(rows)] for text in texts]
"""


class Echo:
    """A model that can be kept busy, so that a test decides which requests wait together."""

    def __init__(self, folder):
        (folder / "code").mkdir()
        (folder / "code/echo.py").write_text(KIND)
        (folder / RECORD).write_text(json.dumps({"kind": "echo:Echo", "model": "."}))
        self.folder, self.worker = folder, Worker()
        self.batcher = batching.Batcher(1, Hosted(folder, self.worker), Metrics())
        self.first = self.submit("wait")
        wait_until((folder / "waiting").exists)

    def submit(self, *texts):
        self.batcher.submit(job := Job([encode({"text": text}) for text in texts], self.folder))
        return job

    def go(self):
        (self.folder / "go").touch()


@pytest.fixture
def echo(tmp_path):
    yield (made := Echo(tmp_path))
    made.batcher.release()


def answers(job):
    assert job.outcome.result(60) is None
    return list(map(json.loads, job.answers()))


def test_waiting_clients_share_a_call_and_get_their_own_answers(echo):
    singles = [echo.submit(str(number)) for number in range(16)]
    echo.go()
    assert list(map(answers, singles)) == [[[str(number), 16]] for number in range(16)]
    sent = [[f"{client} {row}" for row in range(700 * client + 2)] for client in range(4)]
    jobs = [echo.submit(*texts) for texts in sent]
    assert [[text for text, _ in answers(job)] for job in jobs] == sent


@pytest.mark.parametrize(
    ("texts", "status", "cause"),
    [
        (["bad"], 400, "row 1: it is bad"),
        ([*["fine"] * 40, "bad", "fine"], 400, "row 41: it is bad"),
        (["exit"], 500, "ended with status 3"),
        (["nan"], 500, "is not JSON"),
    ],
)
def test_a_row_fails_only_its_own_request(echo, texts, status, cause):
    before, failing, after = echo.submit("a"), echo.submit(*texts), echo.submit("b", "c")
    echo.go()
    assert (refusal := failing.outcome.result(60)).status == status
    assert cause in str(refusal)
    assert [text for job in (before, after) for text, _ in answers(job)] == ["a", "b", "c"]


def test_a_call_that_hangs_is_ended_once_its_client_has_given_up(monkeypatch, request):
    monkeypatch.setattr(batching, "STUCK_SECONDS", 0.05)
    echo = request.getfixturevalue("echo")
    abandoned, patient = echo.submit("a"), echo.submit("b")
    abandoned.close()
    echo.first.close()
    assert answers(patient) == [["b", 1]]


def test_a_replaced_version_finishes_its_requests_and_then_ends(tmp_path):
    echo = Echo(tmp_path)
    echo.batcher.hold()
    echo.batcher.release()
    echo.go()
    assert answers(echo.first) == [["wait", 1]]
    echo.batcher.release()
    assert not echo.worker.usable


@pytest.mark.parametrize(("fixed", "each"), [(0, 0.001), (0.004, 0.02), (0.1, 0.04), (0.5, 0.01)])
def test_slices_fit_the_model_s_pace_and_one_row_goes_next(tmp_path, fixed, each):
    """On a simulated clock."""
    slicer, large = Slicer(), [Job([b"row"] * MAX_ROWS, tmp_path) for _ in range(2)]

    def run(jobs):
        rows = slicer.cut(jobs)
        for job, _ in rows:
            job.add(0)
        slicer.measured(rows, seconds := fixed + each * len(rows))
        return seconds

    target = max(SLICE_SECONDS, 2 * (fixed + each))
    times = [run(order) for order in [large, large[::-1]] * 10]
    assert target - 2 * each <= times[-1] <= max(times) <= target + 1e-9
    assert large[1].answered > large[0].answered / 2
    assert run([*large, small := Job([b"row"], tmp_path)]) == fixed + each
    assert small.over
    left = large[0].left
    run([*large, Job([b"row"], tmp_path)])
    assert large[0].left < left, "a stream of small requests would starve a large one"


def test_one_slow_row_does_not_lengthen_the_slices(tmp_path):
    slicer, large = Slicer(), Job([b"row"] * MAX_ROWS, tmp_path)
    large.answered = 100
    for seconds in (1, 1, 1, 9):
        slicer.measured([(large, 0)], seconds)
    slicer.measured(rows := slicer.cut([large]), len(rows))
    assert len(slicer.cut([large])) == 2


def test_a_long_reply_is_never_in_memory(tmp_path):
    vector = np.full(384, 0.1, "float32")
    with closing(Job([b"{}"] * 500, tmp_path)) as job:
        tracemalloc.start()
        for _ in range(job.count):
            job.add(vector)
        sent = sum(map(len, job.answers_with_commas()))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak * 4 < sent == job.size
        assert json.loads(b"[%b]" % b"".join(job.answers_with_commas())) == [vector.tolist()] * 500
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("unit", "most"), [("bytes", MAX_BYTES), ("rows", MAX_ROWS)])
def test_a_queue_full_of_large_requests_still_takes_small_ones(unit, most):
    capacity = Capacity()
    with ExitStack() as held:

        def admit(amount, times):
            for _ in range(times):
                held.enter_context(capacity.claim()).take(unit, amount)

        admit(most, LIMITS[unit] // most)
        with pytest.raises(Refusal, match=unit):
            admit(most, 1)
        with pytest.raises(Refusal, match="512 requests") as refused:
            admit(100, LIMITS["requests"])
    assert refused.value.response().status_code == 429
    assert set(capacity.used.values()) == {0}
