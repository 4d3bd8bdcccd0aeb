"""What is kept of requests, and for how long."""

import sqlite3
from contextlib import closing

from embodiflow.ops.server import request_log
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.request_log import DAY, FILE, RequestLog
from support import wait_until


def answered(home, text):
    (job := Job([b'{"text":"%b"}' % text], home)).add({"length": len(text)})
    return job


def run(home, statement):
    with closing(sqlite3.connect(home / FILE)) as database, database:
        return database.execute(statement).fetchall()


def log_one(home, model, days, text):
    with closing(RequestLog(home, model, days, Metrics())) as log:
        log.keep(answered(home, text), 1)


def test_a_running_server_erases_what_has_expired(tmp_path, monkeypatch):
    monkeypatch.setattr(request_log, "PRUNE_SECONDS", 0)
    log_one(tmp_path, "one", 1, b"private words")
    log_one(tmp_path, "other", 9, b"kept")

    def on_disk():
        return b"private words" in (tmp_path / FILE).read_bytes()

    assert on_disk()
    with closing(RequestLog(tmp_path, "other", None, Metrics())) as log:
        log.keep(answered(tmp_path, b"not asked for"), 1)
        run(tmp_path, f"UPDATE answers SET time = time - {2 * DAY}, expires = expires - {2 * DAY}")
        wait_until(lambda: not on_disk(), 20)
    assert run(tmp_path, "SELECT row FROM answers") == [('{"text":"kept"}',)]
    log_one(tmp_path, "one", 1, b"new")
    assert len(run(tmp_path, "SELECT * FROM answers")) == 2
    log_one(tmp_path, "other", 1, b"new")
    assert run(tmp_path, "SELECT row FROM answers") == [('{"text":"new"}',)] * 2


def test_a_log_that_fails_is_counted_and_recovers(tmp_path, capsys):
    (tmp_path / FILE).write_text("no database" * 100)
    with closing(RequestLog(tmp_path, "one", 1, metrics := Metrics())) as log:
        log.keep(answered(tmp_path, b"lost"), 1)
        wait_until(lambda: metrics.registry.get_sample_value("embodiflow_unlogged_requests_total"))
        (tmp_path / FILE).unlink()
        log.keep(answered(tmp_path, b"kept"), 1)
    assert run(tmp_path, "SELECT row, answer FROM answers") == [('{"text":"kept"}', '{"length":4}')]
    assert capsys.readouterr().err.count("The request log") == 1
