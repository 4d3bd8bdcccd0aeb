"""Running the DAGs once on this machine, with no servers."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Graph, dags_of, outputs, promotion_dag, read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.release import gate
from embodiflow.ops.release.registration import Candidate
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.scheduler.setup import airflow_env, empty_database
from embodiflow.ops.system.events import CHANNEL
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import supervised
from embodiflow.params.checking import load_params

Progress = Callable[[str], None]


def run(
    targets: Sequence[str] = (),
    settings: Sequence[str] = (),
    workspace: Workspace | None = None,
    progress: Progress = lambda line: print(line, file=sys.stderr),
) -> None:
    """Bring DAGs up to date, by default all but the studies, and gate the new versions.

    `settings` are KEY=VALUE changes to params.yaml, for this run only.
    """
    workspace = workspace or Workspace.find()
    snapshots, registry = Snapshots(workspace), Registry(workspace)
    commit, work = snapshots.take(settings), []
    with snapshots.opened(commit, "plan") as clone:
        graph, params = read_graph(clone), load_params(clone)
        dags = _chosen(dags_of(graph), targets)
        wanted = {a: s for a, s in graph.items() if any(a in stages for stages in dags.values())}
        current = current_entries(wanted, snapshots.store)
        snapshots.show(clone, graph, current)
        for name, stages in dags.items():
            models = [r for s in stages.values() if s.dag == name and (r := s.meta.registers)]
            done = stages.keys() <= current.keys() and all(
                Candidate.of(model, outputs(graph, current), params).is_registered(registry)
                for model in models
            )
            work += [] if done else [name]
            work += [
                promotion_dag(m.name) for m in models if not done or gate.waiting(registry, m.name)
            ]
    if work:
        _run_dags(workspace, commit, work, progress)
    else:
        progress("Everything is up to date.")


def _chosen(dags: dict[str, Graph], targets: Sequence[str]) -> dict[str, Graph]:
    if unknown := [target for target in targets if target not in dags]:
        raise EmbodiflowError(
            f"there is nothing called {unknown[0]} to run; there are {', '.join(dags)}"
        )
    if targets:
        return {name: stages for name, stages in dags.items() if name in targets}
    usual = {
        n: stages
        for n, stages in dags.items()
        if all(s.file == "dvc.yaml" for s in stages.values())
    }
    # A DAG that registers nothing, and is a part of another, needs no run of its own.
    return {
        name: stages
        for name, stages in usual.items()
        if any(stage.meta.registers for stage in stages.values())
        or not any(stages.keys() < other.keys() for other in usual.values())
    }


def _run_dags(workspace: Workspace, commit: str, dag_ids: list[str], progress: Progress) -> None:
    """Airflow is configured through the environment as it is imported, so it gets its own process.

    It gets its own database too: runs then disturb neither each other nor `embodiflow up`.
    """
    progress("Starting Airflow")
    log = workspace.home / "logs" / "airflow.log"
    log.parent.mkdir(exist_ok=True)
    reader, writer = os.pipe()
    failures = []
    with tempfile.TemporaryDirectory() as home, log.open("w") as output, open(reader) as events:
        shutil.copyfile(empty_database(), Path(home, "airflow.db"))
        env = airflow_env(Path(home), workspace.root / "dags") | {CHANNEL: str(writer)}
        arguments = [str(workspace.root), commit, *dag_ids]
        command = [sys.executable, "-m", "embodiflow.ops.scheduler.once", *arguments]
        options = {"cwd": home, "env": env, "stdout": output, "stderr": subprocess.STDOUT}
        with supervised(command, pass_fds=[writer], **options) as process:
            os.close(writer)
            for kind, text in map(json.loads, events):
                failures.append(text) if kind == "failure" else progress(text)
            if process.wait() and not failures:
                failures.append(f"Airflow failed. Its log: {log}")
    if failures:
        advice = "Run the same command again to go on from there."
        raise EmbodiflowError("\n".join([*dict.fromkeys(failures), advice]))
