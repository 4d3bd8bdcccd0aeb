"""`embodiflow serve`, as its clients see it."""

import json
import math
import sqlite3
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from embodiflow.errors import TransientError
from embodiflow.ops import promotion
from embodiflow.ops.server import champion as following
from embodiflow.ops.server.access import TOKEN
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.request_log import DAY, FILE
from embodiflow.ops.system import memory
from embodiflow.ops.system.processes import python_env, supervised
from support import EMBODIFLOW, alive, family, listening, wait_until

JSON = {"Content-Type": "application/json"}
LARGE = json.dumps({"inputs": [7] * 10_000})


class Server:
    def __init__(self, process, token):
        self.process, self.url = process, process.stdout.readline().split()[-1].rpartition("/")[0]
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def get(self, path, **headers):
        return requests.get(self.url + path, headers=self.headers | headers)

    def post(self, body, **headers):
        headers = JSON | self.headers | headers
        return requests.post(f"{self.url}/invocations", body, headers=headers)

    def ask(self, *numbers, **headers):
        return self.post(json.dumps({"inputs": numbers}), **headers)

    @contextmanager
    def sending(self, body, **headers):
        """A client that leaves at the end of the block."""
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as connection:
            connection.request("POST", "/invocations", body, JSON | self.headers | headers)
            yield connection

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = (s for each in families for s in each.samples if s.name == f"embodiflow_{name}")
        return sum(s.value for s in samples if labels.items() <= s.labels.items())


@contextmanager
def serving(toy, *options, token=""):
    command, env = [*EMBODIFLOW, "serve", "toy", "--port=0", *options], python_env()
    with supervised(command, cwd=toy.root, env=env | {TOKEN: token}, stdout=subprocess.PIPE) as it:
        yield Server(it, token)


def refusal(response):
    return response.status_code, response.json()["error_code"]


def test_the_server_follows_the_champion_and_drops_no_request(toy):
    number = toy.train(review=False, wrong=[1001], seconds=0.01)
    with serving(toy) as server:
        [first] = family(server.process.pid)[1:]

        def ask(request):
            if request == 300:
                promotion.promote("toy", number, workspace=toy.workspace)
            if request == 990:
                wait_until(lambda: server.get("/ping").json()["version"] == number)
            reply = (response := server.ask(request)).json()
            assert reply["predictions"] == [{"parity": "odd" if request % 2 else "even"}]
            return response.status_code, reply["version"]

        with ThreadPoolExecutor(8) as clients:
            assert set(clients.map(ask, range(1000))) == {(200, 1), (200, number)}
        assert listening(family(server.process.pid)) == {"127.0.0.1"}
        assert server.metric("requests_total", status="200") == server.metric("rows_total") == 1000
        assert server.metric("batch_rows_count") < 1000
        wait_until(lambda: not alive([first]))

        # This version needs 100 s for the large request, and the first one errs on no number.
        [second] = family(server.process.pid)[1:]
        with server.sending(LARGE), server.sending(json.dumps({"inputs": [1001] * 300})) as long:
            wait_until(lambda: server.metric("queued", unit="rows") == 10_300)
            assert server.ask(2).json()["version"] == number
            promotion.rollback("toy", workspace=toy.workspace)
            wait_until(lambda: server.ask(2).json()["version"] == 1)
            reply = json.load(long.getresponse())
            assert (reply["version"], reply["predictions"]) == (number, [{"parity": "even"}] * 300)
            assert alive([second])
        wait_until(lambda: not alive([second]), 30)
        wait_until(lambda: server.metric("requests_total", status="499") == 1, 30)
        assert server.metric("queued") == 0
    assert not (toy.workspace.home / FILE).exists()


def test_each_refusal_is_json_that_names_its_cause(toy):
    with serving(toy) as server:
        assert server.post("number\n7\n", **{"Content-Type": "text/csv"}).ok
        assert server.post(json.dumps({"dataframe_split": {"columns": ["number"], "data": [[7]]}}))
        assert len(server.post(LARGE).json()["predictions"]) == 10_000
        latin = {"Content-Type": "text/csv; charset=latin-1"}
        for response, status, code, cause in [
            (server.post("{"), 400, "BAD_REQUEST", "cannot read"),
            (server.post('{"\\ud83d": 1, "\\ud83d": 2}'), 400, "BAD_REQUEST", "two keys"),
            (server.ask("seven"), 400, "BAD_REQUEST", "needs int"),
            (server.ask(1, -1, 2), 400, "BAD_REQUEST", "row 2: a number is negative"),
            (server.post(" " * (4 * 2**20 + 1)), 413, "RESOURCE_LIMIT_EXCEEDED", "limit of 4 MB"),
            (server.post(iter([b" " * 2**20] * 5)), 413, "RESOURCE_LIMIT_EXCEEDED", "4 MB"),
            (server.ask(1, **{"Content-Type": "text/plain"}), 415, "BAD_REQUEST", "text/csv"),
            (server.post(b"number\n\xc3\xa9", **latin), 415, "BAD_REQUEST", "UTF-8"),
            (server.get("/invocations"), 405, "BAD_REQUEST", "POST"),
            (server.get("/docs"), 404, "ENDPOINT_NOT_FOUND", "/health"),
            (server.ask(1, Host="rebound.test"), 400, "BAD_REQUEST", "Host"),
            (server.get("/health", Host="localhost.test"), 400, "BAD_REQUEST", "Host"),
            (server.get("/metrics", Host="rebound.test"), 400, "BAD_REQUEST", "Host"),
        ]:
            assert refusal(response) == (status, code)
            assert cause in response.json()["message"]
        assert server.ask(1, Host="localhost:5001").ok
        with pytest.raises(urllib.error.HTTPError, match="413"):  # It reads only after sending.
            url = f"{server.url}/invocations"
            urllib.request.urlopen(urllib.request.Request(url, bytes(20 * 2**20), JSON))


def test_many_large_requests_neither_grow_the_server_nor_shut_out_a_small_one(toy):
    toy.train(seconds=0.01)
    with serving(toy) as server, ExitStack() as clients:
        memory, padding = family(server.process.pid)[0].memory_info, "x" * (4 * 2**20 - 100)
        before = memory().rss
        for _ in range(30):
            assert server.post(f'{{"inputs": "{padding}').status_code == 400
            assert server.post(f'{{"inputs": [-1], "other": "{padding}"}}').status_code == 400
            assert server.post(f'{{"inputs": [1], "other": "{padding}"}}').ok
        for _ in range(20):
            clients.enter_context(server.sending(LARGE))
        wait_until(lambda: server.metric("queued", unit="rows") == 200_000, every=0.3)
        assert refusal(server.post(LARGE)) == (429, "REQUEST_LIMIT_EXCEEDED")
        assert server.ask(1, 2).ok
        assert memory().rss - before < 100 * 2**20
        clients.close()
        wait_until(lambda: server.metric("queued") == 0)


def test_a_token_a_deadline_and_the_log(toy):
    number = toy.train(seconds=0.01)
    with serving(toy, "--timeout=3", "--log", "--log-days=2", token="s3cret") as server:
        for wrong in ("", "Bearer", "Bearer s3cre", "Basic s3cret", "Bearer clé"):
            assert refusal(server.ask(1, Authorization=wrong)) == (401, "UNAUTHENTICATED")
            assert refusal(server.get("/metrics", Authorization=wrong)) == (401, "UNAUTHENTICATED")
        assert server.get("/health", Authorization=None).json() == {"status": "ok"}
        assert server.get("/health").json()["version"] == number
        with server.sending("{", **{"Content-Length": "9"}) as stalled:
            assert refusal(server.post(LARGE)) == (504, "DEADLINE_EXCEEDED")
            assert stalled.getresponse().status == 504
        assert server.metric("queued") == 0
        assert server.ask(3, 4, Host="models.test").ok
        processes = family(server.process.pid)
        server.process.terminate()
        server.process.wait()
        assert not alive(processes)
    with closing(sqlite3.connect(path := toy.workspace.home / FILE)) as log:
        query = "SELECT model, version, round(expires - time), row, answer FROM answers ORDER BY id"
        assert log.execute(query).fetchall() == [
            ("toy", number, 2 * DAY, '{"number":3}', '{"parity":"odd"}'),
            ("toy", number, 2 * DAY, '{"number":4}', '{"parity":"even"}'),
        ]
    assert path.stat().st_mode & 0o077 == 0


def test_a_damaged_champion_shows_in_the_health_check_and_is_tried_after_a_pause(toy, monkeypatch):
    with closing(following.Champion("toy", toy.workspace, metrics := Metrics())) as champion:
        number = toy.train(seed=1)
        weights = toy.registry.model_folder(toy.registry.resolve("toy")) / "model.json"
        whole = weights.read_bytes()
        weights.chmod(0o600)
        weights.write_text("{")
        monkeypatch.setattr(following.time, "monotonic", lambda: clock)
        for clock in range(0, 40, 2):  # noqa: B007
            champion.refresh()
        assert metrics.registry.get_sample_value("embodiflow_failed_loads_total") == 2
        assert metrics.registry.get_sample_value("embodiflow_degraded") == 1
        health = champion.health
        assert (health["status"], health["version"], health["champion"]) == ("degraded", 1, number)
        assert "checksum" in health["problem"]
        weights.write_bytes(whole)
        clock = 60
        champion.refresh()
        assert (champion.health["status"], champion.health["version"]) == ("ok", number)


def test_with_room_for_one_version_the_old_one_ends_before_the_new_one_starts(toy, monkeypatch):
    class Worker(following.Worker):
        def __init__(self):
            beside.append(sum(each.usable for each in started))
            if beside[-1] and gpu_is_full:
                raise TransientError("CUDA out of memory")
            super().__init__()
            started.append(self)

    def is_held_back():
        with champion.held() as batcher:
            return batcher is None

    assert 0 < memory.available() < math.inf
    started, beside, gpu_is_full = [], [], False
    monkeypatch.setattr(following, "Worker", Worker)
    with closing(following.Champion("toy", toy.workspace, Metrics())) as champion:
        number = toy.train(seed=1)
        with monkeypatch.context() as short, ThreadPoolExecutor(1) as pool:
            short.setattr(memory, "available", lambda: 2**20)
            with champion.held() as old:
                switch = pool.submit(champion.refresh)
                wait_until(is_held_back)
                assert (old.version, started[0].usable, switch.done()) == (1, True, False)
            switch.result()
        assert (champion.health["version"], beside, is_held_back()) == (number, [0, 0], False)

        gpu_is_full = True
        promotion.rollback("toy", workspace=toy.workspace)
        champion.refresh()
        assert (champion.health["version"], beside[2:]) == (1, [1, 0])
