"""Workspaces whose stages are one line of shell, and the steps of a run without Airflow."""

import os
import shutil
import subprocess
from unittest.mock import Mock

from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.runner import run_stage
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.git import MACHINE
from embodiflow.ops.workspace import init

PIPELINE = """\
stages:
  code: {cmd: 'true', outs: [{build/code: {cache: false}}]}
  mine:
    cmd: %s
    deps: %s
    params: [seed]
    outs: [out]
"""


def workspace(root, command="cat in > out", deps=("in",), files=()):
    made = init(root, "smoke")
    shutil.rmtree(root / "studies")
    write(root, {"dvc.yaml": PIPELINE % (command, list(deps)), **dict(files or {"in": "one"})})
    return made


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def user_git(folder, *arguments):
    """As the user would run it, with all of their settings."""
    options = {"cwd": folder, "env": os.environ | MACHINE, "text": True}
    return subprocess.check_output(["git", *map(str, arguments)], **options).strip()


def commit(folder):
    user_git(folder, "add", "--all")
    user_git(folder, "commit", "-qm", "Edit")


def use_remote(root, url):
    with (root / ".dvc/config").open("a") as config:
        config.write(f"    remote = storage\n['remote \"storage\"']\n    url = {url}\n")


def contents(workspace):
    """The files of a new snapshot."""
    snapshots = Snapshots(workspace)
    with snapshots.opened(snapshots.take(), "test") as clone:
        files = {str(path.relative_to(clone)): path for path in clone.rglob("*") if path.is_file()}
        return {name: p.read_bytes() for name, p in files.items() if not name.startswith(".git/")}


def is_current(workspace):
    snapshots = Snapshots(workspace)
    with snapshots.opened(snapshots.take(), "test") as clone:
        return "mine" in current_entries(read_graph(clone), snapshots.store)


def run(workspace, settings=()):
    """Run the stage and publish it. Returns the snapshot, and the stage's lock entry."""
    snapshots = Snapshots(workspace)
    snapshot = snapshots.take(settings)
    entry = run_stage(snapshots, snapshot, "mine", {}, Mock())
    snapshots.publish(snapshot, "other", {"mine": entry})
    return snapshot, entry
