"""What the Airflow tasks do. Imports wait until a task runs, so that DAGs parse quickly.

Lock entries travel from task to task as XCom values: each task passes on its upstream stages'
entries and its own. A task that has nothing to announce is skipped, so its asset stays quiet.
"""

from pathlib import Path
from typing import Any, TypedDict

from airflow.sdk import Asset
from airflow.sdk.exceptions import AirflowSkipException

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Entry, dags_of, read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.events import explain, notify, say
from embodiflow.ops.system.paths import Workspace

APPROVE = "Approve"

Entries = dict[str, Entry]


class Plan(TypedDict):
    commit: str
    current: Entries


def take_snapshot(root: str, dag_name: str, dag_run: Any) -> Plan:
    """Freeze the workspace with the run's `set` applied, and see which stages are up to date."""
    # `embodiflow run` has taken a snapshot already, and gives its `commit`.
    conf, snapshots = dag_run.conf or {}, Snapshots(Workspace(Path(root)))
    settings = conf.get("set") or []
    if conf.keys() - {"set", "commit"} or not isinstance(settings, list):
        raise EmbodiflowError('the configuration of a run has the form {"set": ["KEY=VALUE"]}')
    commit = str(conf.get("commit") or snapshots.take([str(setting) for setting in settings]))
    with snapshots.opened(commit, f"plan-{dag_name}") as clone:
        stages = dags_of(read_graph(clone))[dag_name]
        return {"commit": commit, "current": current_entries(stages, snapshots.store)}


def run_stage(root: str, address: str, plan: Plan, upstream: list[Entries]) -> Entries:
    entries = _merged(upstream)
    if not (entry := plan["current"].get(address)):
        from embodiflow.ops.pipeline import runner
        from embodiflow.ops.release.tracking import StageRun

        entry = runner.run_stage(
            Snapshots(Workspace(Path(root))), plan["commit"], address, entries, StageRun
        )
    return {**entries, address: entry}


def register(
    root: str, name: str, address: str, plan: Plan, entries: Entries, outlet_events: Any
) -> None:
    """Register the model in MLflow as the challenger. Skipped if it is not new."""
    from embodiflow.ops.release import gate, registration
    from embodiflow.ops.release.versions import Registry

    workspace = Workspace(Path(root))
    version = registration.register(Snapshots(workspace), plan["commit"], address, entries)
    if not gate.waiting(Registry(workspace), name):
        raise AirflowSkipException(f"{name}/{version} is not new")
    outlet_events[Asset(f"embodiflow/models/{name}")].extra = {"version": version}


def publish(root: str, dag_name: str, plan: Plan, upstream: list[Entries]) -> None:
    """Record the results, and wake the DAGs that use them. Skipped if they have not changed."""
    if not Snapshots(Workspace(Path(root))).publish(plan["commit"], dag_name, _merged(upstream)):
        raise AirflowSkipException("the results are those of the last run")


def review(root: str, name: str) -> int | None:
    """Judge the challenger. What follows is skipped unless a version awaits approval."""
    from embodiflow.ops.release import moves

    return moves.review(Workspace(Path(root)), name)


def settle(root: str, name: str, number: int, answer: dict[str, Any]) -> None:
    """Act on the person's answer."""
    from embodiflow.ops.release import moves
    from embodiflow.ops.release.versions import Registry

    act = moves.accept if answer["chosen_options"] == [APPROVE] else moves.decline
    act(Registry(Workspace(Path(root))), name, number, answer["responded_by_user"]["name"])


def report_failure(context: Any) -> None:
    error, task = context.get("exception"), context["task_instance"]
    cause = explain(error) if isinstance(error, BaseException) else None
    text = cause or f"task {task.task_id} failed: {error!r}"
    say(text, "failure")
    notify("failed", text, dag=task.dag_id, task=task.task_id)


def _merged(parts: list[Entries]) -> Entries:
    return {address: entry for part in parts for address, entry in part.items()}
