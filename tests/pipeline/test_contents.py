"""A snapshot has all that a stage depends on, or the stage is refused by name."""

import os

import pytest

import tiny
from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.imports import stage_code
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.paths import Workspace
from support import command
from tiny import commit, contents, user_git, write


def test_inputs_are_taken_as_they_are_on_disk(tmp_path):
    odd = ["in/-a b[1]*", 'in/"q\\', "in/new\nline\r", "in/数据", os.fsdecode(b"in/\xff")]
    named = ["ignored", "assumed", "skipped", "link", "linked/a", "nested/a", "module/a", "big"]
    root = tiny.workspace(tmp_path / "w", deps=["in", *named], files=dict.fromkeys(odd, "new")).root
    write(tmp_path, {"outside/a": "old"})
    write(root, dict.fromkeys(["assumed", "skipped", "module/a", "big", "gone", "sparse"], "old"))
    write(root, {".gitignore": "ignored\n/in\n", ".gitattributes": "big filter=lfs -text\n"})
    for link, target in {"link": "outside/a", "linked": "outside", "in/far": "outside"}.items():
        (root / link).symlink_to(tmp_path / target)
    (root / "in/loop").symlink_to(".")
    user_git(root, "config", "filter.lfs.clean", "echo pointer")
    user_git(root / "module", "init")
    commit(root / "module")
    commit(root)
    user_git(root, "update-index", "--assume-unchanged", "assumed")
    user_git(root, "update-index", "--skip-worktree", "skipped", "sparse")
    write(root, dict.fromkeys([*named, "secret", "nested/secret"], "new"))
    user_git(root / "nested", "init")
    for name in ("gone", "sparse"):
        (root / name).unlink()

    found = contents(Workspace(root))
    wanted = [*odd, *named, "in/far/a"]
    assert {name: found.get(name) for name in wanted} == dict.fromkeys(wanted, b"new")
    assert found["sparse"] == b"old"
    assert not [n for n in found if n.endswith(("secret", "gone")) or n.startswith(".embodiflow")]


def test_edits_to_data_under_dvc_add_reach_the_stage(tmp_path):
    files = {"in": "old ", "folder/a": "old ", "folder/b": "gone"}
    workspace = tiny.workspace(tmp_path / "w", "cat in folder/* > out", ["in", "folder"], files)
    command(root := workspace.root, "dvc", "add", "in", "folder")
    pointer = (root / "in.dvc").read_text()
    (root / "folder/b").unlink()
    write(root, {"in": "new ", "folder/c": "added"})
    tiny.run(workspace)
    assert (root / "out").read_text() == "new old added"
    assert (root / "in.dvc").read_text() == pointer
    assert tiny.is_current(workspace)
    assert "in" not in contents(workspace)
    write(root, {"folder/c": "again"})
    assert not tiny.is_current(workspace)


def test_a_folder_that_dvc_does_not_cache_still_reaches_the_workspace(tmp_path):
    pipeline = (
        workspace := tiny.workspace(tmp_path / "w", "mkdir out && cp in out")
    ).root / "dvc.yaml"
    pipeline.write_text(pipeline.read_text().replace("[out]", "[{out: {cache: false}}]"))
    tiny.run(workspace)
    assert (workspace.root / "out/in").read_text() == "one"


@pytest.mark.parametrize(
    ("dep", "message"),
    [
        ("../outside", "outside, which is outside the workspace"),
        ("{top}/outside", "outside, which is outside the workspace"),
        ("pointer", "pointer, of which there is only a Git LFS pointer"),
        ("vendor", "the submodule vendor/lib is not checked out"),
    ],
)
def test_an_input_that_cannot_be_frozen_is_refused_by_name(tmp_path, dep, message):
    files = {"../outside": "x", "pointer": "version https://git-lfs.github.com/spec/v1\n"}
    workspace = tiny.workspace(tmp_path / "w", deps=[dep.format(top=tmp_path)], files=files)
    user_git(workspace.root, "update-index", "--add", "--cacheinfo", 160000, "1" * 40, "vendor/lib")
    with pytest.raises(EmbodiflowError, match=f"stage mine depends on .*{message}"):
        tiny.is_current(workspace)


def test_an_edit_to_an_unlisted_helper_reruns_the_stage(tmp_path):
    files = {
        "src/main.py": "import near; print(near.WORD)",
        "src/near.py": "from lib.far import WORD",
        "lib/far.py": "WORD = 'old'",
        "unused.py": "",
    }
    workspace = tiny.workspace(tmp_path / "w", "python src/main.py > out", ["src"], files)
    pipeline = (workspace.root / "dvc.yaml").read_text()
    tiny.run(workspace)
    write(workspace.root, {"unused.py": "edited"})
    assert tiny.is_current(workspace)
    write(workspace.root, {"lib/far.py": "WORD = 'new'"})
    assert not tiny.is_current(workspace)
    tiny.run(workspace)
    assert (workspace.root / "out").read_text() == "new\n"
    assert (workspace.root / "dvc.yaml").read_text() == pipeline


@pytest.mark.parametrize(
    "line",
    [
        "python ./mine.py>out",
        "python -m mine",
        "python -m embodiflow.stages mine --out out",
        "python -c 'from mine import x'",
        "train --env=mine:Room-v0",
        "echo it's; python mine.py",
    ],
)
def test_the_code_that_a_command_names_is_found(tmp_path, line):
    files = {"mine.py": "importlib.import_module('helper')", "helper.py": "", "other.py": ""}
    root = tiny.workspace(tmp_path / "w", line, [], files).root
    assert stage_code(root, read_graph(root)["mine"]) == {"mine.py", "helper.py"}


def test_untracked_kinds_environments_and_variables_are_in_the_snapshot(tmp_path):
    files = {"kinds/own.py": "Kind = 1", "rooms.py": "", "unused.py": "", "more.yaml": "n: [1]"}
    root = (workspace := tiny.workspace(tmp_path / "w", files=files)).root
    with (root / "dvc.yaml").open("a") as pipeline:
        pipeline.write(
            "    meta: {registers: {name: m, kind: 'kinds.own:Kind', model: out, validation: in}}\n"
            "  each: {foreach: '${n}', do: {cmd: 'play rooms:Room-v${item}', outs: [played]}}\n"
            "vars: [more.yaml]\n"
        )
    snapshots = Snapshots(workspace)
    with snapshots.opened(snapshots.take(), "test") as clone:
        assert {name for name in files if (clone / name).exists()} == files.keys() - {"unused.py"}
        assert read_graph(clone)["each@1"].deps == ["rooms.py"]


@pytest.mark.parametrize(
    ("line", "kind", "message"),
    [
        ("echo bad input >&2; exit 1", EmbodiflowError, "bad input"),
        ("echo no network >&2; exit 75", TransientError, "no network"),
        ("kill -9 $$", TransientError, "its process was killed"),
        ("cat in > /dev/full", TransientError, "the disk is full"),
    ],
)
def test_a_failure_says_whether_another_try_can_help(tmp_path, line, kind, message):
    with pytest.raises(EmbodiflowError, match=f"stage mine failed: {message}") as caught:
        tiny.run(tiny.workspace(tmp_path / "w", line))
    assert type(caught.value) is kind
