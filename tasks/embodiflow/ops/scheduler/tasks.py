"""What the Airflow tasks do. Imports wait until a task runs, so that DAGs parse quickly.

Lock entries travel from task to task as XCom values: each task passes on its upstream stages'
entries and its own. A task that has nothing to announce is skipped, so its asset stays quiet.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from airflow.sdk import Asset
from airflow.sdk.exceptions import (
    AirflowFailException,
    AirflowSkipException,
    DownstreamTasksSkipped,
)

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.ops.pipeline import preflight
from embodiflow.ops.pipeline.graph import Entry, dags_of, read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.events import deliver_pending, explain, notify, say
from embodiflow.ops.system.gpus import claimed
from embodiflow.ops.system.paths import Workspace

if TYPE_CHECKING:
    from embodiflow.ops.release.requests import Request
    from embodiflow.ops.release.versions import Registry

APPROVE, ASK = "Approve", "approve"  # The answer, and the task that waits for it.

Entries = dict[str, Entry]


class Plan(TypedDict):
    commit: str
    current: Entries
    afresh: bool


def take_snapshot(root: str, dag_name: str, dag_run: Any) -> Plan:
    """Freeze the workspace with the run's `set` applied, and see which stages are up to date."""
    # `embodiflow run` has taken a snapshot already, and gives its `commit`.
    conf, snapshots = dag_run.conf or {}, Snapshots(Workspace(Path(root)))
    settings, afresh = conf.get("set") or [], conf.get("afresh") or False
    is_typed = isinstance(settings, list) and isinstance(afresh, bool)
    if conf.keys() - {"set", "afresh", "commit"} or not is_typed:
        raise EmbodiflowError(
            'the configuration of a run has the form {"set": ["KEY=VALUE"]} or {"afresh": true}'
        )
    lines = [str(setting) for setting in settings if setting is not None]
    commit = str(conf.get("commit") or snapshots.take(lines))
    with snapshots.opened(commit, f"plan-{dag_name}") as clone:
        stages = dags_of(read_graph(clone))[dag_name]
        current = current_entries(stages, snapshots.store, afresh)
        if "commit" not in conf:
            due = [stage for address, stage in stages.items() if address not in current]
            preflight.check(clone, due, here=not snapshots.workspace.git_remote)
        return {"commit": commit, "current": current, "afresh": afresh}


def run_stage(root: str, address: str, plan: Plan, upstream: list[Entries]) -> Entries:
    entries = _merged(upstream)
    if not (entry := plan["current"].get(address)):
        from embodiflow.ops.pipeline import runner
        from embodiflow.ops.release import parents
        from embodiflow.ops.release.tracking import StageRun

        snapshots = Snapshots(Workspace(Path(root)))
        choose = runner.no_parent if plan.get("afresh") else parents.choose
        entry = runner.run_stage(snapshots, plan["commit"], address, entries, StageRun, choose)
    return {**entries, address: entry}


def register(
    root: str, name: str, address: str, plan: Plan, entries: Entries, outlet_events: Any
) -> None:
    """Register the model in MLflow as the challenger. Skipped if there is nothing to judge."""
    from embodiflow.ops.release import gate, registration

    snapshots = Snapshots(Workspace(Path(root)))
    version = registration.register(snapshots, plan["commit"], address, entries)
    if not gate.challenger(_registry(root), name):
        raise AirflowSkipException(f"{name}/{version} is not a challenger")
    outlet_events[Asset(f"embodiflow/models/{name}")].extra = {"version": version}


def publish(root: str, dag_name: str, plan: Plan, upstream: list[Entries]) -> None:
    """Record the results, and wake the DAGs that use them. Skipped if they have not changed."""
    if not Snapshots(Workspace(Path(root))).publish(plan["commit"], dag_name, _merged(upstream)):
        raise AirflowSkipException("the results are those of the last run")


def review(root: str, name: str) -> "Request | None":
    """Judge the challenger. What follows is skipped unless a version awaits approval."""
    from embodiflow.ops.release import moves, requests
    from embodiflow.ops.release.tracking import send_pending

    registry = _registry(root)
    send_pending(registry.workspace)  # This task runs every hour, so nothing is kept for long.
    deliver_pending(registry.workspace)
    with claimed(registry.workspace):
        waiting = moves.review(registry, name)
    return requests.request(registry, waiting) if waiting else None


def settle(root: str, name: str, request: "Request", answer: dict[str, Any]) -> None:
    """Act on the person's answer. It fails if the registry has moved on since they were asked."""
    from embodiflow.ops.release import moves
    from embodiflow.ops.release.ledger import ConflictError

    approved, by = answer["chosen_options"] == [APPROVE], answer["responded_by_user"]["name"]
    why = answer["params_input"].get("reason") or ""
    try:
        moves.answer(
            _registry(root), name, request["version"], request["evidence"], approved, by, why
        )
    except ConflictError as error:
        raise AirflowFailException(str(error)) from error  # A retry would find the same.


def watch(root: str, name: str, request: "Request") -> bool:
    """Withdraw the request once it has been settled elsewhere, or a newer version has come."""
    from embodiflow.ops.release import moves

    try:
        if moves.is_open(_registry(root), name, request["version"], request["evidence"]):
            return False
    except Exception as error:  # While MLflow is away, the request stays open.
        print(explain(error) or repr(error))
        return False
    raise DownstreamTasksSkipped(tasks=[ASK])  # One that has been answered stays as it is.


def catch_up(root: str, name: str, sources: list[str], dag_run: Any) -> None:
    """Start this model's training if it has missed a new champion of one that it is built on."""
    from embodiflow.ops.release import upstream

    # Only on the hour: the training that it starts could otherwise start it again.
    if dag_run.run_type == "asset_triggered" or not upstream.is_behind(
        _registry(root), name, sources
    ):
        raise AirflowSkipException(f"{name} has missed nothing")


def report_failure(context: Any) -> None:
    error, task = context.get("exception"), context["task_instance"]
    if isinstance(error, AirflowFailException):
        error = error.__cause__
    cause = explain(error) if isinstance(error, BaseException) else None
    text = cause or f"task {task.task_id} failed: {error!r}"
    say(text, "interruption" if _is_transient(error) else "failure")
    workspace = Workspace(Path(context["task"].op_kwargs["root"]))
    notify("failed", text, workspace=workspace, dag=task.dag_id, task=task.task_id)


def _is_transient(error: object) -> bool:
    """A fault of the machine, of the network or of a server, and not of the workspace."""
    lasting = FileNotFoundError | PermissionError | NotADirectoryError | IsADirectoryError
    if isinstance(error, TransientError | OSError):
        return not isinstance(error, lasting)
    return getattr(error, "error_code", "") in ("INTERNAL_ERROR", "TEMPORARILY_UNAVAILABLE")


def _registry(root: str) -> "Registry":
    from embodiflow.ops.release.versions import Registry

    return Registry(Workspace(Path(root)))


def _merged(parts: list[Entries]) -> Entries:
    return {address: entry for part in parts for address, entry in part.items()}
