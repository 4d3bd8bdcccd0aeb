"""The user's git set-up, repository layout and paths never change a result."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny
from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.pipeline.history import History
from embodiflow.ops.pipeline.snapshots import Snapshots, experiment
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace
from tiny import commit, contents, user_git, write

SETTINGS = """\
[core]
autocrlf = true
hooksPath = {top}/hooks
fsmonitor = {top}/hooks/pre-push
excludesFile = {top}/excludes
sparseCheckout = true
[init]
templateDir = {top}
[commit]
gpgSign = true
[push]
gpgSign = true
[filter "shout"]
clean = tr a-z A-Z
smudge = tr a-z A-Z
[i18n]
logOutputEncoding = UTF-16
[protocol "file"]
allow = never
[safe]
bareRepository = explicit
"""


@pytest.fixture
def meddling(tmp_path, monkeypatch):
    """Switches on settings and variables that would each spoil a run."""

    def switch_on(git_dir):
        for hook in ("reference-transaction", "pre-push", "post-checkout", "post-index-change"):
            write(tmp_path, {f"hooks/{hook}": f"#!/bin/sh\ntouch {tmp_path}/hooked; exit 1\n"})
            (tmp_path / "hooks" / hook).chmod(0o755)
        write(tmp_path, {"config": SETTINGS.format(top=tmp_path), "excludes": "*.lock\n*.yaml\n"})
        with (git_dir / "config").open("a") as local:
            local.write(SETTINGS.format(top=tmp_path))
        for name, value in {
            "CONFIG_GLOBAL": tmp_path / "config",
            "DIR": git_dir,
            "INDEX_FILE": git_dir / "index",
            "DEFAULT_HASH": "sha256",
            "LITERAL_PATHSPECS": 1,
            "NAMESPACE": "other",
            "AUTHOR_DATE": "nonsense",
        }.items():
            monkeypatch.setenv(f"GIT_{name}", str(value))

    yield switch_on
    assert not (tmp_path / "hooked").exists()


def test_settings_hooks_and_variables_change_nothing(tmp_path, meddling):
    files = {"in": "a\r\nb\n$Id$", ".gitattributes": "in text eol=crlf ident filter=shout\n"}
    workspace = tiny.workspace(
        root := tmp_path / "w", "cat in > out && git config a.b c", files=files
    )
    user_git(root, "add", ".gitattributes")
    plain = Snapshots(workspace).take()
    meddling(root / ".git")
    before = [(root / ".git" / name).read_bytes() for name in ("HEAD", "config", "index")]
    assert tiny.run(workspace)[0] == plain
    assert (root / "out").read_bytes() == files["in"].encode()
    assert tiny.is_current(workspace)
    assert [(root / ".git" / name).read_bytes() for name in ("HEAD", "config", "index")] == before
    assert not (root / ".git/shallow").exists()


@pytest.mark.parametrize("kind", ["worktree", "shallow", "detached", "unborn", "sha256"])
def test_any_kind_of_checkout_gives_a_snapshot_that_stands_alone(tmp_path, kind):
    commit(tiny.workspace(first := tmp_path / "first").root)
    root = tmp_path / "w"
    if kind == "worktree":
        user_git(first, "worktree", "add", root)
    elif kind == "shallow":
        user_git(tmp_path, "clone", "--depth=1", first.as_uri(), root)
    elif kind == "detached":
        user_git(first.rename(root), "checkout", "--detach")
    else:
        shutil.rmtree(first.rename(root) / ".git")
        user_git(root, "init", f"--object-format={'sha256' if kind == 'sha256' else 'sha1'}")
    write(root, {"in": "two"})
    (alone := tmp_path / "alone").mkdir()
    snapshots = Snapshots(Workspace(root))
    snapshots.history.check_out(snapshots.take(), alone, standalone=True)
    shutil.rmtree(root)
    assert user_git(alone, "show", "HEAD:in") == "two"
    user_git(alone, "fsck")


@settings(max_examples=15)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12))
def test_a_credential_setting_arrives_as_written(value):
    key = "credential.https://example.org/a.b.username"
    given = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_VALUE_0": value}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", os.environ | given)
        assert git(Path("/"), "config", "--get", key) == value


def test_credentials_and_rewritten_urls_still_work(tmp_path, monkeypatch):
    tiny.workspace(root := tmp_path / "w")
    helper = "!f() { echo username=me; echo password=$GIT_TOKEN; }; f"
    user_git(tmp_path, "config", "-f", "config", "credential.helper", helper)
    user_git(tmp_path, "config", "-f", "config", f"url.{root}.insteadOf", "team:project")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_TOKEN", "sesame")
    assert "password=sesame" in git(root, "credential", "fill", stdin="url=https://localhost\n")
    assert "refs/heads/main" in git(tmp_path, "ls-remote", "team:project")


def test_workspaces_in_one_repository_keep_apart_here_and_on_workers(
    tmp_path, monkeypatch, meddling
):
    user_git(tmp_path, "init", "--initial-branch=main", mono := tmp_path / "mono")
    write(mono, {"README": "hello"})
    one, two = (tiny.workspace(mono / "ml" / name, files={"in": name}) for name in ("one", "t o"))
    assert not (one.root / ".git").exists()
    tiny.use_remote(two.root, tmp_path / "storage")
    commit(mono)
    tiny.run(one)
    assert History(one).latest("other")
    assert not History(two).latest("other")
    assert contents(two)["in"] == b"t o"

    user_git(mono, "switch", "--create", "next")
    write(two.root, {"in": "next"})
    commit(mono)
    user_git(mono, "switch", "main")
    user_git(tmp_path, "clone", "--bare", mono, origin := tmp_path / "origin.git")
    meddling(mono / ".git")
    monkeypatch.setenv("EMBODIFLOW_GIT_REMOTE", str(origin))
    monkeypatch.setenv("EMBODIFLOW_BRANCH", "next")
    assert contents(two)["in"] == b"next"
    tiny.run(two)
    with Snapshots(two).opened(tiny.run(two, ["seed=5"])[0], "test") as clone:
        assert experiment(clone) == ["seed=5"]
    assert tiny.is_current(two)
    monkeypatch.setenv("EMBODIFLOW_BRANCH", "nxet")
    with pytest.raises(EmbodiflowError, match="no nxet branch"):
        Snapshots(two).take()


def test_any_path_works(tmp_path):
    (odd := tmp_path / "a b%41%(x)s#?$HOME[1]*'\"工作区:\\,").mkdir()
    (tmp_path / "link").symlink_to(odd)
    workspace = tiny.workspace(tmp_path / "link/w", "mkdir out && cp in out")
    tiny.use_remote(workspace.root, "../../storage")
    tiny.run(workspace)
    shutil.rmtree(workspace.root / "out")
    shutil.rmtree(Snapshots(workspace).store.cache.resolve())
    tiny.run(Workspace(tmp_path / "link/w"))
    assert (odd / "w/out/in").read_text() == "one"
    assert len(list(odd.glob("storage/files/md5/*/*"))) == 2


class Storage(SimpleHTTPRequestHandler):
    def do_POST(self):
        path, body = Path(self.translate_path(self.path)), b""
        if length := self.headers["Content-Length"]:
            body = self.rfile.read(int(length))
        while not length and (size := int(self.rfile.readline(), 16)):
            body += self.rfile.read(size + 2)[:-2]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body)
        self.send_response(200)
        self.end_headers()


def test_a_remote_over_http(tmp_path):
    workspace = tiny.workspace(tmp_path / "w", "mkdir out && cp in out")
    handler = partial(Storage, directory=tmp_path / "storage")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tiny.use_remote(workspace.root, f"http://127.0.0.1:{server.server_port}/dvc")
        [out] = tiny.run(workspace)[1]["outs"]
        store = Snapshots(workspace).store
        shutil.rmtree(workspace.root / "out")
        shutil.rmtree(store.cache / "files")
        assert tiny.is_current(workspace)
        store.restore({"out": out["md5"]}, tmp_path)
        assert (tmp_path / "out/in").read_text() == "one"
        server.shutdown()
    with pytest.raises(TransientError, match="the DVC remote 'storage' failed"):
        tiny.run(workspace, ["seed=1"])
