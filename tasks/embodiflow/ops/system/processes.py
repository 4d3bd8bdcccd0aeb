"""Child processes that never outlive their parent, even if it is killed outright."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from embodiflow.ops.system import cores
from embodiflow.ops.system.environment import inherited

# The watchdog waits for the end of a pipe that only its parent writes to, then ends its group.
_WATCHDOG = 'trap "" TERM; read _; kill -s KILL 0'


@contextmanager
def supervised(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """Run a command in a process group of its own, all of which ends with it or with the block."""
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

        def end_group() -> None:
            assert watchdog.stdin
            watchdog.stdin.close()

        def follow() -> None:
            child.wait()
            end_group()

        threading.Thread(target=follow, daemon=True).start()
        with child:
            try:
                yield child
            finally:
                end_group()


def python_env(snapshot: Path | None = None) -> dict[str, str]:
    """An environment in which `python` is this one, and imports a snapshot's code first."""
    env = inherited() | {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env.get("PATH", os.defpath)])
    if threads := cores.allowed():
        env["OMP_NUM_THREADS"] = str(threads)
    if snapshot:
        # The list has no way to escape its separator. The child starts in the snapshot.
        root = Path() if os.pathsep in str(snapshot) else snapshot
        package = [root / "tasks"] if (snapshot / "tasks" / "embodiflow").is_dir() else []
        paths = [*map(str, [*package, root]), env.get("PYTHONPATH")]
        env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return env
