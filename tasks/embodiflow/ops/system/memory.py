"""How much memory a process has used, and how much is left. Sizes are in bytes."""

import math
import re
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
# A container's limit, its use, and the cached files that count as use: cgroup v2, and then v1.
_LIMITS = (
    ("memory.max", "memory.current", "memory.stat", "inactive_file"),
    (
        *(f"memory/memory.{n}" for n in ("limit_in_bytes", "usage_in_bytes", "stat")),
        "total_inactive_file",
    ),
)


def peak(pid: int) -> int:
    return 1024 * _field(Path(f"/proc/{pid}/status"), "VmHWM:")


def available() -> float:
    """On the machine, or within the container's limit if that is less."""
    left = 1024 * _field(Path("/proc/meminfo"), "MemAvailable:") or math.inf
    for limit, used, statistics, cached in _LIMITS:
        with suppress(OSError, ValueError):  # With no limit, the file is absent or says "max".
            room = int((CGROUP / limit).read_text()) - int((CGROUP / used).read_text())
            left = min(left, room + _field(CGROUP / statistics, cached))
    return left


def _field(file: Path, name: str) -> int:
    """0 if the system does not say."""
    with suppress(OSError):
        if found := re.search(rf"(?m)^{name}\s+(\d+)", file.read_text()):
            return int(found[1])
    return 0
