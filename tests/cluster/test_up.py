"""`embodiflow up`: the real scheduler and servers on one machine."""

import signal

import pytest
import requests

from embodiflow.files import read_json
from embodiflow.ops import promotion
from embodiflow.ops.release.versions import Registry
from embodiflow.params.editing import edit_params
from support import AirflowApi, alive, cli, family, free_port, listening, start, wait_until

pytestmark = pytest.mark.cluster


def test_new_examples_flow_through_assets_and_an_approval_to_a_champion(trained, tmp_path):
    root, name = trained.root, "instruction-encoder"
    schedules = {"data": "* * * * *", "goals": None, "policy": None, "encoder": None}
    edit_params(root / "params.yaml", {"schedules": schedules, "gate": {"approval": True}})
    airflow_port, mlflow_port = free_port(), free_port()
    up = start(root, "up", f"--airflow-port={airflow_port}", f"--mlflow-port={mlflow_port}")
    try:
        printed = [up.stdout.readline() for _ in range(4)]
        assert f"http://127.0.0.1:{airflow_port}" in printed[1], printed
        passwords = trained.home / "airflow/passwords.json"
        assert passwords.stat().st_mode & 0o077 == 0
        api = AirflowApi(airflow_port, password := read_json(passwords)["admin"])
        assert requests.get(f"{api.url}/api/v2/dags").status_code == 401
        models = f"http://127.0.0.1:{mlflow_port}/api/2.0/mlflow/registered-models/search"
        login = "admin", read_json(trained.home / "mlflow/passwords.json")["admin"]
        assert requests.get(models).status_code == 401
        assert name in requests.get(models, auth=login).text
        assert "already running" in cli(root, "up", ok=False).stderr
        wait_until(lambda: api("dags")["total_entries"], every=1)
        for dag in ("goals", "follower"):
            api(f"dags/{dag}", "PATCH", is_paused=True)

        rows = "".join(f"water plant number {n},WET(plant)\n" for n in range(8))
        (tmp_path / "mine.csv").write_text("instruction,goal\n" + rows)
        cli(root, "data", "add", tmp_path / "mine.csv")

        def question():
            return [
                t
                for t in api.tasks(f"promote-{name}")
                if t["state"] in ("awaiting_input", "deferred")
            ]

        [task] = wait_until(question, 600, every=3)
        assert Registry(trained).aliases(name) == {"champion": 1, "challenger": 2}
        path = (
            f"dags/promote-{name}/dagRuns/{task['dag_run_id']}/taskInstances/approve/-1/hitlDetails"
        )
        assert "version 2" in api(path)["subject"]
        api(path, "PATCH", chosen_options=["Approve"])
        assert api.outcome(f"promote-{name}", task["dag_run_id"]) == "success"
        assert [(e.version, e.by) for e in promotion.history(name, trained)] == [
            (1, "gate"),
            (2, "admin"),
        ]
        assert {run["run_type"] for run in api.runs("encoder")} == {"asset_triggered"}
        assert api.runs("policy") == []
        processes = family(up.pid)
        assert listening(processes) == {"127.0.0.1"}
    finally:
        up.send_signal(signal.SIGINT)
        output = up.communicate(timeout=60)[0]
    assert up.returncode == 0, output
    wait_until(lambda: not alive(processes), 10)
    assert not [log for log in trained.home.rglob("*.log") if password in log.read_text()]


def test_a_request_follows_the_registry(toy):
    toy.edit(gate={"approval": True})
    toy.train(seed=1)
    port = free_port()
    up = start(toy.root, "up", f"--airflow-port={port}", f"--mlflow-port={free_port()}")
    try:
        wait_until(lambda: "schedules are on" in up.stdout.readline() or up.poll() is not None)
        api = AirflowApi(port, read_json(toy.workspace.home / "airflow/passwords.json")["admin"])

        def requested(version):
            asked = api("dags/promote-toy/dagRuns/~/hitlDetails?response_received=false")
            open_ones = (r for r in asked["hitl_details"] if f"version {version} " in r["subject"])
            return [r for r in open_ones if r["task_instance"]["state"] == "awaiting_input"]

        [first] = wait_until(lambda: api("dags")["total_entries"] >= 4 and requested(2), 300, 2)
        assert "100.0" in first["body"]
        assert "/#/models/toy/versions/2" in first["body"]
        toy.edit(toy={"seed": 2})
        api.trigger("toy")
        [second] = wait_until(lambda: requested(3), 300, 2)
        assert not requested(2)

        run = second["task_instance"]["dag_run_id"]
        path = f"dags/promote-toy/dagRuns/{run}/taskInstances/approve/-1/hitlDetails"
        api(path, "PATCH", chosen_options=["Approve"], params_input={"reason": "it reads well"})
        wait_until(lambda: toy.champion() == 3, 120, 2)
        assert "it reads well" in promotion.history("toy", toy.workspace)[-1].reason
        assert api.outcome("promote-toy", run) == "success"
    finally:
        up.send_signal(signal.SIGINT)
        up.communicate(timeout=60)
