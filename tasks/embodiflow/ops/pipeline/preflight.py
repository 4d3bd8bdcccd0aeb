"""Refusing, before anything trains, the settings that only loading something can show to be bad."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.pipeline.graph import Stage
from embodiflow.ops.system.processes import python_env
from embodiflow.params.files import read_values
from embodiflow.params.wiring import RUNNER, calls, settings_of


def check(root: Path, stages: Collection[Stage], here: bool = True) -> None:
    """For those stages of a snapshot. `here` says that this machine will run them.

    It takes a process of its own, since it imports torch and the workspace's modules.
    """
    if not (ours := [stage for stage in stages if calls(stage.command)]):
        return
    values = read_values(root)
    plan = {
        "here": here,
        "calls": [call for stage in ours for call in calls(stage.command)],
        "settings": [settings_of(stage, values) for stage in ours],
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(plan, default=str), file=file, flush=True)
        command = [sys.executable, "-m", RUNNER, "preflight", "--plan", file.name]
        done = subprocess.run(command, cwd=root, env=python_env(root), capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        why = lines[-1] if lines else f"checking the settings ended with status {done.returncode}"
        raise (TransientError if done.returncode == os.EX_TEMPFAIL else EmbodiflowError)(why)
