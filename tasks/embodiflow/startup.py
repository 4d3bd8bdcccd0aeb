"""Starting quickly. Importing torch and MLflow makes a million objects, and none is garbage."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_command = False


def begin_command() -> None:
    """For a process that is embodiflow's own."""
    global _command
    _command = True
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    # Triton, which comes with torch's CUDA build, would report its objects as leaks.
    if "triton" not in sys.modules:
        gc.freeze()


def is_command() -> bool:
    return _command


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a user's program, whose settings are left as they were."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
