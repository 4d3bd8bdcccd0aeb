"""Running the DAGs once on this machine, with no servers."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.pipeline import preflight
from embodiflow.ops.pipeline.graph import promotion_dag, read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.release import gate
from embodiflow.ops.release.registration import Candidate
from embodiflow.ops.release.tracking import send_pending
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.scheduler.order import chosen_dags
from embodiflow.ops.scheduler.setup import airflow_env, empty_database
from embodiflow.ops.system.events import CHANNEL, deliver_pending
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import supervised

Progress = Callable[[str], None]


def run(
    targets: Sequence[str] = (),
    settings: Sequence[str] = (),
    workspace: Workspace | None = None,
    progress: Progress = lambda line: print(line, file=sys.stderr),
    afresh: bool = False,
) -> None:
    """Bring DAGs up to date, by default all but the studies, and gate the new versions.

    `settings` are KEY=VALUE changes to params.yaml, for this run only. With `afresh`, no model is
    continued from its champion.
    """
    workspace = workspace or Workspace.find()
    snapshots, registry = Snapshots(workspace), Registry(workspace)
    send_pending(workspace)
    deliver_pending(workspace)
    commit, work = snapshots.take(settings), []
    with snapshots.opened(commit, "plan") as clone:
        dags = chosen_dags(graph := read_graph(clone), targets)
        wanted = {a: s for a, s in graph.items() if any(a in stages for stages in dags.values())}
        current = current_entries(wanted, snapshots.store, afresh)
        preflight.check(clone, [stage for a, stage in wanted.items() if a not in current])
        snapshots.show(clone, graph, current)
        for name, stages in dags.items():
            models = {
                a: r.name for a, s in stages.items() if s.dag == name and (r := s.meta.registers)
            }
            done = stages.keys() <= current.keys() and all(
                Candidate.of(clone, graph, address, current).is_registered(registry)
                for address in models
            )
            due = [
                model for model in models.values() if not done or gate.challenger(registry, model)
            ]
            work += [*([] if done else [name]), *map(promotion_dag, due)]
    if work:
        _run_dags(workspace, {"commit": commit, "afresh": afresh}, work, progress)
    else:
        progress("Everything is up to date.")


def _run_dags(
    workspace: Workspace, configuration: dict[str, object], dag_ids: list[str], progress: Progress
) -> None:
    """Airflow is configured through the environment as it is imported, so it gets its own process.

    It gets its own database too: runs then disturb neither each other nor `embodiflow up`.
    """
    progress("Starting Airflow")
    log = workspace.home / "logs" / "airflow.log"
    log.parent.mkdir(exist_ok=True)
    reader, writer = os.pipe()
    failures: dict[str, bool] = {}  # Whether another try can mend each.
    with tempfile.TemporaryDirectory() as home, log.open("w") as output, open(reader) as events:
        shutil.copyfile(empty_database(), Path(home, "airflow.db"))
        env = airflow_env(Path(home), workspace.root / "dags") | {CHANNEL: str(writer)}
        arguments = [str(workspace.root), json.dumps(configuration), *dag_ids]
        command = [sys.executable, "-m", "embodiflow.ops.scheduler.once", *arguments]
        options = {"cwd": home, "env": env, "stdout": output, "stderr": subprocess.STDOUT}
        with supervised(command, pass_fds=[writer], **options) as process:
            os.close(writer)
            for kind, text in map(json.loads, events):
                if kind in ("failure", "interruption"):
                    failures[text] = kind == "interruption"
                else:
                    progress(text)
            if (status := process.wait()) and not failures:
                failures[f"Airflow failed. Its log: {log}"] = status < 0
    if any(failures.values()):
        raise TransientError(
            "\n".join([*failures, "Run the same command again to go on from there."])
        )
    if failures:
        raise EmbodiflowError("\n".join(failures))
