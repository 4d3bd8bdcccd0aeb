"""Airflow DAGs from dvc.yaml: one task a stage, and a promotion DAG for each registered model."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from airflow.providers.standard.operators.hitl import HITLOperator
from airflow.providers.standard.operators.python import PythonOperator, ShortCircuitOperator
from airflow.providers.standard.sensors.python import PythonSensor
from airflow.sdk import DAG, Asset, AssetAny, AssetOrTimeSchedule, CronTriggerTimetable, Param

from embodiflow.ops.pipeline.graph import CODE, Graph, dags_of, promotion_dag, read_graph
from embodiflow.ops.scheduler import tasks
from embodiflow.ops.scheduler.order import built_on
from embodiflow.ops.system.events import CHANNEL
from embodiflow.params.checking import Params, load_params

GPU = "gpu"
SET_HELP = "For this run only: KEY=VALUE on each line, such as ppo.clip=0.1"
AFRESH_HELP = "Train from the start, even if the champion could be continued."
PROMOTION_RETRY = "17 * * * *"  # Picks up a challenger whose own event was lost.
WATCH_SECONDS = 30


def build_dags(root: Path) -> dict[str, DAG]:
    graph, params = read_graph(root), load_params(root)
    dags = [
        _training_dag(root, name, stages, graph, params) for name, stages in dags_of(graph).items()
    ]
    for stage in graph.values():
        if registers := stage.meta.registers:
            dags.append(_promotion_dag(root, registers.name, built_on(graph, stage), params))
    return {dag.dag_id: dag for dag in dags}


def _training_dag(root: Path, name: str, stages: Graph, graph: Graph, params: Params) -> DAG:
    """Snapshot, stages, registrations, and last the results, which wake the DAGs that use them."""
    own = [stage for stage in stages.values() if stage.dag == name]
    usual = [stage for stage in own if stage.file == "dvc.yaml"]  # A study runs only on request.
    sources = sorted({stages[parent].dag for stage in usual for parent in stage.upstream} - {name})
    assets = [Asset(f"embodiflow/results/{source}") for source in sources]
    names = [r.name for stage in own if (r := stage.meta.registers)]
    assets += [_behind(r.name) for s in own if (r := s.meta.registers) and built_on(graph, s)]
    models = " and ".join(names)
    purpose = f"Trains {models}" if models else f"Runs the {name} stages of {own[0].file}"
    with _dag(name, purpose, params, params.schedules.get(name), assets) as dag:
        dag.tags.add("retraining" if usual else "study")
        dag.params["set"] = Param([], SET_HELP, type=["array", "null"], title="Parameter changes")
        if any(stage.meta.continues for stage in stages.values()):
            dag.params["afresh"] = Param(False, AFRESH_HELP, type="boolean", title="Train afresh")
        snapshot = _task(CODE, tasks.take_snapshot, root, dag_name=name)
        done: dict[str, Any] = {}
        for address, stage in stages.items():
            done[address] = _task(
                stage.task_id,
                tasks.run_stage,
                root,
                stage.meta.queue,
                address=address,
                plan=snapshot.output,
                upstream=[done[parent].output for parent in stage.upstream],
            )
            done[address].doc_md = f"```\n{stage.command}\n```"
            if (registers := stage.meta.registers) and stage.dag == name:
                _task(
                    f"register-{registers.name}",
                    tasks.register,
                    root,
                    outlet=_registered(registers.name),
                    name=registers.name,
                    address=address,
                    plan=snapshot.output,
                    entries=done[address].output,
                )
        needed = {parent for stage in stages.values() for parent in stage.upstream}
        _task(
            "publish",
            tasks.publish,
            root,
            outlet=Asset(f"embodiflow/results/{name}"),
            dag_name=name,
            plan=snapshot.output,
            upstream=[task.output for address, task in done.items() if address not in needed],
        )
    return dag


def _promotion_dag(root: Path, name: str, sources: list[str], params: Params) -> DAG:
    """A version waits for the models that it is built on, so their reviews start this DAG too."""
    assets = [_registered(name), *map(_reviewed, sources)]
    purpose = f"Makes a new version of {name} the champion, if it passes the gate"
    with _dag(promotion_dag(name), purpose, params, PROMOTION_RETRY, assets) as dag:
        dag.tags.add("promotion")
        gate = _task(
            "gate", tasks.review, root, GPU, _reviewed(name), ShortCircuitOperator, name=name
        )
        if CHANNEL not in os.environ:  # `embodiflow run` has no page on which to ask.
            _approval(root, name, gate)
            if sources:
                _task(
                    "catch-up",
                    tasks.catch_up,
                    root,
                    outlet=_behind(name),
                    name=name,
                    sources=sources,
                )
    return dag


def _approval(root: Path, name: str, gate: PythonOperator) -> None:
    """A request that stays open, for as long as the registry has the same question to ask."""
    asked = "ti.xcom_pull('gate')"
    approval = HITLOperator(
        task_id=tasks.ASK,
        subject=f"Make version {{{{ {asked}.version }}}} of {name} the champion?",
        body=f"{{{{ {asked}.text }}}}",
        options=[tasks.APPROVE, "Reject"],
        params={"reason": Param(None, "For the history.", type=["string", "null"], title="Why")},
        execution_timeout=None,
        on_failure_callback=None,
    )
    gate >> approval
    about: dict[str, Any] = {"name": name, "request": gate.output}
    _task("promote", tasks.settle, root, outlet=_reviewed(name), answer=approval.output, **about)
    PythonSensor(
        task_id="watch",
        python_callable=tasks.watch,
        op_kwargs={"root": str(root), **about},
        doc_md=tasks.watch.__doc__,
        outlets=[_registered(name)],  # There may be another question to ask.
        mode="reschedule",
        poke_interval=WATCH_SECONDS,
        timeout=timedelta(days=36_500),
    )


def _registered(name: str) -> Asset:
    return Asset(f"embodiflow/models/{name}")


def _reviewed(name: str) -> Asset:
    return Asset(f"embodiflow/reviews/{name}")


def _behind(name: str) -> Asset:
    return Asset(f"embodiflow/behind/{name}")


def _dag(dag_id: str, purpose: str, params: Params, cron: str | None, assets: list[Asset]) -> DAG:
    schedule: Any = AssetAny(*assets) if assets else None
    if cron:
        clock = CronTriggerTimetable(cron, timezone="UTC")
        schedule = AssetOrTimeSchedule(timetable=clock, assets=schedule) if assets else clock
    return DAG(
        dag_id,
        description=purpose,
        schedule=schedule,
        start_date=datetime(2025, 1, 1, tzinfo=UTC),
        catchup=False,
        max_active_runs=1,
        is_paused_upon_creation=False,
        tags={"embodiflow"},
        default_args={
            "owner": "embodiflow",
            # Someone is waiting for `embodiflow run`, and would rather hear of a failure at once.
            "retries": 0 if CHANNEL in os.environ else params.workers.retries,
            "retry_delay": timedelta(seconds=30),
            "retry_exponential_backoff": 2,
            "execution_timeout": timedelta(hours=params.workers.timeout_hours),
            "on_failure_callback": tasks.report_failure,
        },
    )


def _task(
    task_id: str,
    work: Any,
    root: Path,
    queue: str = "default",
    outlet: Asset | None = None,
    kind: type[PythonOperator] = PythonOperator,
    **arguments: Any,
) -> PythonOperator:
    return kind(
        task_id=task_id,
        python_callable=work,
        op_kwargs={"root": str(root), **arguments},
        doc_md=work.__doc__,
        queue=queue,
        # Waiting for a pool's slot has no time limit. Waiting in a busy worker's queue has.
        pool=GPU if queue == GPU else "default_pool",
        outlets=[outlet] if outlet else [],
        show_return_value_in_logs=False,
    )
