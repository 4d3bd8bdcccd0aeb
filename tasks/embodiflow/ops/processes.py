"""Child processes that never outlive their parent, even if it is killed outright."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# The watchdog waits for the end of a pipe that only its parent writes to, then ends its group.
_WATCHDOG = 'trap "" TERM; read _; kill -s KILL 0'


@contextmanager
def supervised(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """Run a command in a process group of its own, all of which ends when the block does."""
    with subprocess.Popen(
        ["sh", "-c", _WATCHDOG], stdin=subprocess.PIPE, process_group=0
    ) as watchdog:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            process_group=watchdog.pid,
            encoding="utf-8",
            errors="replace",
            **options,
        )
        with child:
            try:
                yield child
            finally:
                watchdog.communicate()


def python_env(snapshot: Path | None = None) -> dict[str, str]:
    """An environment in which `python` is this one, and runs a snapshot's code if it has any."""
    env = dict(os.environ, PYTHONUNBUFFERED="1", PYTHONUTF8="1")
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env.get("PATH", os.defpath)])
    if snapshot and (snapshot / "tasks" / "embodiflow").is_dir():
        paths = [str(snapshot / "tasks"), env.get("PYTHONPATH")]
        env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return env
