"""Timing calls and commands, as the rows of a Markdown table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from embodiflow.ops.system.processes import python_env


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(what: str, work: Callable[[], object], times: int = 1) -> None:
    print(f"| {what} | {median(timed(work) for _ in range(times)):.3g} s |", flush=True)


def show_process(
    what: str, *command: object, cwd: Path = Path(), given: Path = Path(os.devnull)
) -> None:
    """Also its CPU time with its children's, and the peak memory of the largest of them."""
    with given.open() as stdin, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=python_env(),
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
        seconds, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{what} failed: {errors.read()}")
    memory = used.ru_maxrss * 1024 / 1e6
    print(f"| {what} | {seconds:.3g} s | {cpu:.3g} s of CPU | {memory:.0f} MB |", flush=True)
