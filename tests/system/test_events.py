"""A webhook's failure raises nothing, loses nothing and shows no secret."""

import json
import os
import socketserver
import threading
from contextlib import contextmanager

import pytest

from embodiflow.ops.system import webhook
from embodiflow.ops.system.events import CHANNEL, deliver_pending, notify, redact
from embodiflow.ops.system.paths import Workspace
from support import free_port

SECRET = "user:s3cret-login@127.0.0.1:{}/s3cret-path?token=s3cret-query"
OK = b"HTTP/1.0 200 OK\r\n\r\n"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(webhook, "PAUSES", (0, 0))
    return Workspace(tmp_path)


@contextmanager
def receiver(monkeypatch, *replies):
    """Gives each reply in turn, and then the last one. For None it gives no reply."""
    requests, ended = [], threading.Event()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(self.rfile.readline, b"\r\n")).decode()
            length = int(head.partition("Content-Length: ")[2].split()[0])
            requests.append((head, json.loads(self.rfile.read(length))))
            reply = replies[min(len(requests), len(replies)) - 1]
            ended.wait() if reply is None else self.wfile.write(reply)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        port = server.server_address[1]
        monkeypatch.setenv("EMBODIFLOW_WEBHOOK", f"http://{SECRET.format(port)}")
        try:
            yield requests
        finally:
            ended.set()
            server.shutdown()


def is_kept_and_sent_first(workspace, monkeypatch, capsys):
    printed = capsys.readouterr()
    assert "1 event is kept" in printed.err
    assert not printed.out and "s3cret" not in printed.err
    assert all("s3cret" not in file.read_text() for file in workspace.home.glob("outbox/*"))
    with receiver(monkeypatch, OK) as requests:
        notify("waiting", "second", workspace=workspace)
        deliver_pending(workspace)
    assert [body for _, body in requests] == [
        {"event": "promoted", "text": "first", "version": 2},
        {"event": "waiting", "text": "second"},
    ]


@pytest.mark.parametrize(
    "reply",
    [
        b"HTTP/1.0 500 s3cret-path\r\n\r\n",
        b"HTTP/1.0 404 Not Found\r\n\r\n",
        b"HTTP/1.0 302 Found\r\nLocation: /s3cret-path/new\r\n\r\n",
        b"\xff\x00 s3cret-path\r\n",
        b"",
        None,
    ],
)
def test_an_event_outlives_a_bad_reply(workspace, monkeypatch, capsys, reply):
    with monkeypatch.context() as patch, receiver(patch, reply):
        patch.setattr(webhook, "SECONDS", 0.5)
        notify("promoted", "first", workspace=workspace, version=2)
    is_kept_and_sent_first(workspace, monkeypatch, capsys)


@pytest.mark.parametrize(
    "url",
    [f"http://{SECRET}", "s3cret", "http://[s3cret", "http://127.0.0.1:s3cret", "file:///s3cret"],
)
def test_an_event_outlives_a_bad_url(workspace, monkeypatch, capsys, url):
    monkeypatch.setenv("EMBODIFLOW_WEBHOOK", url.format(free_port()))
    notify("promoted", "first", workspace=workspace, version=2)
    is_kept_and_sent_first(workspace, monkeypatch, capsys)


def test_a_passing_failure_is_retried_with_the_login_and_past_a_proxy(workspace, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "")
    with receiver(monkeypatch, b"HTTP/1.0 503 Busy\r\n\r\n", OK) as requests:
        notify("failed", "text", workspace=workspace)
    first, second = requests
    assert first == second
    assert "Authorization: Basic dXNlcjpzM2NyZXQtbG9naW4=" in first[0]
    assert not list(workspace.home.glob("outbox/*"))


def test_an_event_that_is_refused_holds_up_no_other(workspace, monkeypatch):
    refusal = b"HTTP/1.0 413 Too Large\r\n\r\n"
    with receiver(monkeypatch, refusal, refusal, OK) as requests:
        notify("failed", "large", workspace=workspace)
        notify("promoted", "small", workspace=workspace)
    assert requests[-1][1]["text"] == "small"
    assert len(list(workspace.home.glob("outbox/*"))) == 1


def test_with_no_outbox_the_run_command_is_shown_the_event(workspace, monkeypatch):
    (workspace.home / "outbox").touch()
    reader, writer = os.pipe()
    monkeypatch.setenv(CHANNEL, str(writer))
    with receiver(monkeypatch, b""):
        notify("failed", "the disk is full", workspace=workspace)
    os.close(writer)
    with open(reader) as lines:
        assert "is not kept: the disk is full" in json.load(lines)[1]


def test_other_text_that_quotes_the_webhook_is_redacted(monkeypatch):
    monkeypatch.setenv("EMBODIFLOW_WEBHOOK", url := f"https://{SECRET.format(1)}")
    assert redact(f"{url} /s3cret-path?token=s3cret-query") == "*** ***?***"
