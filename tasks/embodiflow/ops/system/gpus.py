"""Sharing a machine's GPUs between the tasks that run on it at once.

The GPUs are divided into slots. A task holds a file lock on its slots, and sees only their GPUs.
Run as a module, this checks that CUDA works.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import Timeout

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env

SLOTS = "EMBODIFLOW_GPU_SLOTS"  # How many tasks may train at once. `up` and the workers set it.
NEEDED = "EMBODIFLOW_NEEDS_GPU"  # If set, a task fails rather than train on the CPU.
VISIBLE = "CUDA_VISIBLE_DEVICES"

_COUNT = "print(torch.cuda.device_count())"
_THREADS = "print(0 if torch.cuda.is_available() else torch.get_num_threads())"
_COMPUTE = """
for number in range(max(1, torch.cuda.device_count())):
    torch.ones(2, device=f"cuda:{number}").sum().item()
"""


@contextmanager
def claimed(workspace: Workspace, processes: int = 1) -> Iterator[None]:
    """Within the block, child processes see GPUs that no other task has, one or more for each."""
    with ExitStack() as stack:
        slots = int(os.environ.get(SLOTS) or 1)
        if slots > 1 and (devices := _devices()):
            own = _take(workspace, _divided(devices, slots), processes, stack)
            stack.enter_context(_only(own))
        if os.environ.get(NEEDED):
            check_cuda()
        yield


def check_cuda() -> None:
    """torch falls back to the CPU in silence when the driver is missing, too old or stuck."""
    _ask_torch(_COMPUTE, "this machine is meant to train on a GPU, but CUDA does not work")


def training_threads() -> int:
    """How many threads torch trains with here, or 0 if it trains on a GPU."""
    return int(_ask_torch(_THREADS, "the GPUs cannot be counted").split()[-1])


def _devices() -> list[str]:
    if VISIBLE in os.environ:
        return [name for part in os.environ[VISIBLE].split(",") if (name := part.strip())]
    count = _ask_torch(_COUNT, "the GPUs cannot be counted").split()[-1]
    return list(map(str, range(int(count))))


def _divided(devices: list[str], slots: int) -> list[list[str]]:
    """With more slots than GPUs, several slots have to name the same GPU."""
    return [devices[slot % len(devices) :: slots] for slot in range(slots)]


def _take(workspace: Workspace, slots: list[list[str]], wanted: int, held: ExitStack) -> list[str]:
    """Lock free slots until they have that many GPUs between them, or all that there are."""
    wanted = min(wanted, len({device for slot in slots for device in slot}))
    own: list[str] = []
    # Tasks collect slots one at a time, or two could each wait for what the other holds.
    with workspace.lock("gpu-turn"):
        while True:
            for number, slot in enumerate(slots):
                if slot[0] not in own:
                    with suppress(Timeout):
                        held.enter_context(workspace.lock(f"gpu-{number}").acquire(blocking=False))
                        own += slot
                if len(own) >= wanted:
                    return own
            time.sleep(0.2)


@contextmanager
def _only(devices: list[str]) -> Iterator[None]:
    before = os.environ.get(VISIBLE)
    os.environ[VISIBLE] = ",".join(devices)
    try:
        yield
    finally:
        del os.environ[VISIBLE]
        if before is not None:
            os.environ[VISIBLE] = before


def _ask_torch(code: str, failure: str) -> str:
    """In a process of its own, since a process cannot change its GPUs once it has used them."""
    script = f"import sys, torch\nsys.excepthook = lambda _, error, __: print(error)\n{code}"
    command = [sys.executable, "-P", "-c", script]
    done = subprocess.run(command, env=python_env(), capture_output=True, errors="replace")
    if done.returncode:
        said = done.stdout.strip().splitlines()[:1] or done.stderr.strip().splitlines()[-1:]
        raise EmbodiflowError(f"{failure}: {said[0] if said else f'status {done.returncode}'}")
    return done.stdout


if __name__ == "__main__":
    try:
        check_cuda()
    except EmbodiflowError as error:
        sys.exit(f"{error}\nTo train on the CPU instead, set GPUS=0.")
