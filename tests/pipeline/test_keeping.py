"""`clean` deletes only what is proved unneeded, and `restore` finds any sound copy."""

import shutil
import time

import pytest
import requests

import tiny
from embodiflow.errors import EmbodiflowError
from embodiflow.ops.cleanup import clean
from embodiflow.ops.lineage import restore
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.history import COMMITS
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.pipeline.store import Store
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace
from support import command, free_port
from tiny import commit, user_git, write


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("original") / "w"
    Registry(workspace := tiny.workspace(root)).create("model", "")
    tiny.use_remote(root, "../../storage")
    commit(root)
    return workspace


@pytest.fixture
def mine(original, tmp_path):
    return Workspace(shutil.copytree(original.root, tmp_path / "mine", symlinks=True))


@pytest.fixture
def theirs(original, tmp_path):
    """A colleague's workspace, with the same remote and another registry."""
    return Workspace(shutil.copytree(original.root, tmp_path / "theirs", symlinks=True))


def produce(workspace, text):
    """Store a folder as a stage's output is stored, and return its hash."""
    store, started = Store(workspace), time.time() - 0.02
    write(workspace.root, {f"build/{text}/weights": text})
    store.push([digest := store.add(f"build/{text}", workspace.root)], made_since=started)
    return digest


def entry(digest):
    return {"cmd": "train", "outs": [{"path": "out", "hash": "md5", "md5": digest}]}


def record(workspace, digest):
    snapshots = Snapshots(workspace)
    with snapshots.opened(snapshots.take(), "test") as clone:
        return snapshots.record(clone, read_graph(clone), {"mine": entry(digest)}, "Results behind")


def register(workspace, text):
    """A version without terms, as one whose registration was cut short is."""
    digest, registry = produce(workspace, text), Registry(workspace)
    client, result = registry.client, record(workspace, digest)
    run = client.create_run(registry.experiment, tags={"mlflow.source.git.commit": result}).info
    client.log_artifacts(run.run_id, workspace.root / "build" / text, "model/artifacts/model")
    client.set_terminated(run.run_id)
    tags = {"digest": digest, "commit": result}
    client.create_model_version("model", f"{run.artifact_uri}/model", run.run_id, tags)
    return digest, result


def stored(folder):
    files = (path for path in folder.glob("files/md5/*/*") if path.suffix != ".dir")
    return {path.read_text() for path in files}


def cleaned(workspace):
    """What the cache and the remote hold afterwards."""
    clean(delete=True, remote=True, days=0, workspace=workspace)
    return stored(Store(workspace).cache), stored(workspace.root.parent / "storage")


def spoil(path):
    path.unlink()
    path.write_text("garbage")
    path.chmod(0o444)


def test_abandoned_data_goes_and_all_that_is_referred_to_stays(mine, tmp_path):
    def lock(text, folder=mine.root):
        write(
            folder, {"dvc.lock": f"stages: {{mine: {entry(produce(mine, text))}}}\nschema: '2.0'"}
        )

    register(mine, "deleted")
    Registry(mine).client.delete_model_version("model", "1")
    register(mine, "version")
    record(mine, produce(mine, "other registry"))
    snapshots = Snapshots(mine)
    snapshots.publish(snapshots.take(), "other", {"mine": entry(produce(mine, "latest"))})
    user_git(mine.root, "switch", "--create", "side")
    for text in ("history", "branch"):
        lock(text)
        commit(mine.root)
    user_git(mine.root, "switch", "main")
    for text in ("first stash", "second stash"):
        lock(text)
        user_git(mine.root, "stash", "--include-untracked")
    user_git(mine.root, "worktree", "add", tmp_path / "tree")
    lock("worktree", tmp_path / "tree")
    lock("abandoned")
    snapshots.take()
    lock("staged")
    user_git(mine.root, "add", "dvc.lock")
    lock("on disk")
    everything = stored(tmp_path / "storage")

    assert clean(delete=True, remote=True, workspace=mine).files == 0
    counted = clean(remote=True, days=0, workspace=mine)
    assert counted.files == 8
    assert "this registry does not know" in counted.left_alone[0]
    assert stored(tmp_path / "storage") == everything
    assert cleaned(mine) == (everything - {"abandoned", "deleted"},) * 2
    produce(mine, "abandoned")
    assert "abandoned" in stored(tmp_path / "storage")


def test_shared_storage_keeps_what_others_use_until_they_give_it_up(mine, theirs, tmp_path):
    for workspace in (mine, theirs):
        write(workspace.root, {".dvc/config.local": f"[cache]\ndir = {tmp_path / 'cache'}\n"})
    for text in ("abandoned", "twin", "in a folder"):
        produce(mine, text)
    register(theirs, "twin")
    produce(theirs, "their experiment")
    write(theirs.root, {"data/set/a": "in a folder", "data/set/b": "plain DVC"})
    command(theirs.root, "dvc", "add", "data/set")
    command(theirs.root, "dvc", "push", "data/set.dvc")
    others = {"twin", "in a folder", "plain DVC"}

    user_git(tmp_path, "clone", mine.root, "clone")
    found = clean(delete=True, remote=True, days=0, workspace=Workspace(tmp_path / "clone"))
    assert found.files == 0
    assert "in the remote: another workspace" in found.left_alone[-1]
    assert cleaned(mine) == (others | {"their experiment"},) * 2
    Registry(theirs).client.delete_model_version("model", "1")
    assert cleaned(theirs) == (others,) * 2
    assert cleaned(mine) == (others - {"twin"},) * 2


def test_a_copy_cleans_its_own_cache_but_not_what_the_original_uploaded(mine, tmp_path):
    produce(mine, "abandoned")
    copy = Workspace(shutil.copytree(mine.root, tmp_path / "copy", symlinks=True))
    assert cleaned(copy) == (set(), {"abandoned"})


@pytest.mark.cluster
def test_workers_clean_their_own_data_in_s3(mine, theirs, tmp_path, monkeypatch):
    from moto.server import ThreadedMotoServer

    (server := ThreadedMotoServer("127.0.0.1", port := free_port())).start()
    try:
        url = f"http://127.0.0.1:{port}"
        requests.put(f"{url}/bucket").raise_for_status()
        remote = (
            f"url = s3://bucket/x\nendpointurl = {url}\naccess_key_id = a\nsecret_access_key = b"
        )
        for workspace in (mine, theirs):
            write(workspace.root, {".dvc/config.local": f"['remote \"storage\"']\n{remote}\n"})
        kept = [produce(theirs, "theirs")]
        user_git(tmp_path, "clone", "--bare", mine.root, "origin.git")
        monkeypatch.setenv("EMBODIFLOW_GIT_REMOTE", str(tmp_path / "origin.git"))
        kept.append(register(mine, "version")[0])
        abandoned = produce(mine, "abandoned")
        assert clean(delete=True, remote=True, days=0, workspace=mine).files == 4
        assert Store(mine).remote.lacks([*kept, abandoned]) == {abandoned}
    finally:
        server.stop()


def test_a_stage_reuses_a_colleague_s_result_and_fetches_no_other_record(mine, theirs):
    for workspace in (mine, theirs):
        write(workspace.root, {"dvc.yaml": tiny.PIPELINE % ("date +%N > out", ["in"])})
    _, wanted = tiny.run(theirs)
    write(theirs.root, {"in": "two"})
    tiny.run(theirs)
    assert tiny.run(mine)[1] == wanted
    assert len(list(Store(mine).cache.glob("runs/*/*/*"))) == 1


def test_a_corrupt_file_in_the_remote_is_named(mine, tmp_path):
    digest, store = produce(mine, "weights"), Store(mine)
    [file] = store.listing(digest).values()
    store.path(file).unlink()
    (copy := tmp_path / "storage/files/md5" / file[:2] / file[2:]).unlink()
    copy.write_text("garbage")
    with pytest.raises(EmbodiflowError, match=f"{file} is corrupt in the DVC remote"):
        store.restore({"out": digest}, tmp_path / "new")


@pytest.mark.parametrize("unseen", ["snapshot", "listing", "claim"])
def test_nothing_goes_while_something_cannot_be_seen(mine, tmp_path, unseen):
    digest, result = register(mine, "version")
    produce(mine, "abandoned")
    if unseen == "snapshot":
        user_git(mine.root, "update-ref", "-d", f"{COMMITS}/{result}")
        user_git(mine.root, "prune")
    elif unseen == "listing":
        Store(mine).path(digest).unlink()
        spoil(tmp_path / "storage/files/md5" / digest[:2] / digest[2:])
    else:
        spoil(next(tmp_path.glob("storage/embodiflow-claims/*")))
    with pytest.raises(
        EmbodiflowError, match=r"nothing was deleted, because (what model/1|the note)"
    ):
        cleaned(mine)
    assert stored(Store(mine).cache) == stored(tmp_path / "storage") == {"version", "abandoned"}


@pytest.mark.parametrize("sound", ["cache", "remote", "workspace", "registry", None])
def test_restore_finds_the_one_sound_copy(mine, tmp_path, sound):
    register(mine, "version")
    write(mine.root, {"out/weights": "version"})
    copies = {
        "cache": mine.root.glob(".dvc/cache/files/md5/*/*"),
        "remote": tmp_path.glob("storage/files/md5/*/*"),
        "workspace": mine.root.glob("out/*"),
        "registry": mine.home.glob("artifacts/**/weights"),
    }
    for path in [path for place, paths in copies.items() if place != sound for path in paths]:
        spoil(path)
    if sound:
        root = restore("model/1", tmp_path / "then", mine).root
        assert (root / "out/weights").read_text() == "version"
        assert stored(root / ".dvc/cache") == {"version"}
    else:
        with pytest.raises(EmbodiflowError, match=r"cannot restore model/1: .*\(out\)"):
            restore("model/1", tmp_path / "then", mine)
        assert not (tmp_path / "then").exists()
