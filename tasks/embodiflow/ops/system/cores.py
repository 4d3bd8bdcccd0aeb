"""Sharing a machine's cores between jobs that run side by side.

Threads that outnumber the free cores slow torch severalfold. Whoever starts the jobs therefore
keeps a file that says how many threads each may use, and raises the number when one of them ends.
A stage keeps the number that it starts with, so that it can be repeated bit for bit.
"""

import os
from pathlib import Path

ALLOWANCE = "EMBODIFLOW_THREADS_FILE"


def allow(file: Path, threads: int) -> None:
    (draft := file.with_suffix(".draft")).write_text(str(threads))
    draft.replace(file)


def allowed() -> int | None:
    """None if this job has the machine to itself."""
    return int(Path(file).read_text()) if (file := os.environ.get(ALLOWANCE)) else None
