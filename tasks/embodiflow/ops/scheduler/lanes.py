"""Running DAGs once, in one lane or in two that go side by side."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.scheduler.setup import airflow_env, empty_database
from embodiflow.ops.system import cores, memory
from embodiflow.ops.system.events import CHANNEL
from embodiflow.ops.system.gpus import training_threads
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import supervised

Progress = Callable[[str], None]

SIDE_BY_SIDE_MEMORY = 10 * 2**30  # With fewer bytes free, DAGs take turns.


def run_dags(
    workspace: Workspace,
    configuration: dict[str, object],
    groups: Sequence[list[str]],
    progress: Progress,
) -> None:
    """No group's DAGs need those of another group.

    On a CPU the first group runs beside the rest, since most stages leave a second core idle.
    """
    progress("Starting Airflow")
    first, *others = groups
    rest = [dag_id for group in others for dag_id in group]
    threads = training_threads() if rest and memory.available() >= SIDE_BY_SIDE_MEMORY else 0
    lanes = [first, rest] if threads > 1 else [first + rest]
    failures = _run_lanes(workspace, json.dumps(configuration), lanes, threads, progress)
    if any(failures.values()):
        raise TransientError(
            "\n".join([*failures, "Run the same command again to go on from there."])
        )
    if failures:
        raise EmbodiflowError("\n".join(failures))


def _run_lanes(
    workspace: Workspace,
    configuration: str,
    lanes: list[list[str]],
    threads: int,
    progress: Progress,
) -> dict[str, bool]:
    """Returns the failures, each with whether another try can mend it.

    Airflow is configured through the environment as it is imported, so a lane is a process. It gets
    its own database too: runs then disturb neither each other nor `embodiflow up`.
    """
    log = workspace.home / "logs" / "airflow.log"
    log.parent.mkdir(exist_ok=True)
    reader, writer = os.pipe()
    failures: dict[str, bool] = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        output, events = stack.enter_context(log.open("w")), stack.enter_context(open(reader))
        shared = {CHANNEL: str(writer)}
        if len(lanes) > 1:
            cores.allow(folder / "threads", each := threads // len(lanes))
            shared |= {cores.ALLOWANCE: str(folder / "threads"), "OMP_NUM_THREADS": str(each)}
        processes = []
        for number, dag_ids in enumerate(lanes):
            (home := folder / str(number)).mkdir()
            shutil.copyfile(empty_database(), home / "airflow.db")
            env = airflow_env(home, workspace.root / "dags") | shared
            arguments = [str(workspace.root), configuration, *dag_ids]
            command = [sys.executable, "-m", "embodiflow.ops.scheduler.once", *arguments]
            options = {"cwd": home, "env": env, "stdout": output, "stderr": subprocess.STDOUT}
            processes.append(stack.enter_context(supervised(command, pass_fds=[writer], **options)))
        os.close(writer)
        for kind, text in map(json.loads, events):
            if kind in ("failure", "interruption"):
                failures[text] = kind == "interruption"
            elif kind == "end":
                cores.allow(folder / "threads", threads)
            else:
                progress(text)
        for process in processes:
            if (status := process.wait()) and not failures:
                failures[f"Airflow failed. Its log: {log}"] = status < 0
    return failures
