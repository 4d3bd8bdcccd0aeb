"""The compose file's topology as local processes: Celery on PostgreSQL and Redis, S3 and MLflow.

Each part has a folder of its own, and the workspace that was pushed is deleted before they start.
"""

import base64
import os
import re
import shutil
import sys
from datetime import datetime
from types import SimpleNamespace

import pytest
import requests
from ruamel.yaml import YAML

from backends import PROJECT, backends, push_workspace
from embodiflow.ops.pipeline.store import files_in
from embodiflow.ops.system.git import git
from embodiflow.ops.system.processes import python_env
from support import (
    MODELS,
    AirflowApi,
    cli,
    cli_json,
    command,
    family,
    listening,
    wait_until,
)

pytestmark = pytest.mark.cluster

START = str(PROJECT / "docker/start.sh")
QUEUE_TIMEOUT = 30
SLOW_STAGES = f"""
  busy:
    foreach: [first, second]
    do:
      cmd: sleep {QUEUE_TIMEOUT + 15} && touch build/${{item}}
      deps: [params.yaml]
      outs: ["build/${{item}}"]
      meta: {{dag: busy, queue: gpu}}
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with backends(top := tmp_path_factory.mktemp("cluster")) as back:
        port, url, secret, database = back.port, back.url, back.secret, back.database
        services = back.services
        client = back.s3 | {
            "MLFLOW_TRACKING_URI": url["mlflow"],
            "MLFLOW_TRACKING_USERNAME": "admin",
            "MLFLOW_TRACKING_PASSWORD": secret["mlflow"],
        }

        def part(name, arguments, env):
            (folder := top / name).mkdir()
            own = {
                "AIRFLOW_HOME": str(folder / "airflow"),
                "EMBODIFLOW_HOME": str(folder / "embodiflow"),
            }
            services.start(name, arguments, python_env() | env | own, folder)

        tracking = {
            "MLFLOW_DATABASE": f"{database}/mlflow",
            "MLFLOW_AUTH_ADMIN_PASSWORD": secret["mlflow"],
            "MLFLOW_FLASK_SERVER_SECRET_KEY": secret["flask"],
            "MLFLOW_PORT": str(port["mlflow"]),
            "MLFLOW_WORKERS": "1",
        }
        part("mlflow", [str(PROJECT / "mlflow/serve.sh")], tracking)
        origin = push_workspace(top, url["s3"], {"policy": "0 0 1 1 *"}, SLOW_STAGES)
        airflow = client | {
            "EMBODIFLOW_GIT_REMOTE": str(origin),
            "AIRFLOW_PASSWORD": secret["airflow"],
            "AIRFLOW__API__PORT": str(port["airflow"]),
            "AIRFLOW__API__SECRET_KEY": secret["flask"],
            "AIRFLOW__API_AUTH__JWT_SECRET": secret["jwt"],
            "AIRFLOW__CELERY__BROKER_URL": f"redis://:{secret['redis']}@127.0.0.1:{port['redis']}/0",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{url['airflow']}/execution/",
            "AIRFLOW__CORE__FERNET_KEY": base64.urlsafe_b64encode(os.urandom(32)).decode(),
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"{database}/airflow",
            "AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT": str(QUEUE_TIMEOUT),
            "AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT_CHECK_INTERVAL": "3",
            "OMP_NUM_THREADS": "1",  # Everything shares this machine's cores.
        }
        command(top, START, "init", env=airflow | {"AIRFLOW_HOME": str(top / "init")})
        for name in ("api-server", "dag-processor", "cpu-worker"):
            part(name, [START, name], airflow)
        part("gpu-worker", [START, "gpu-worker"], airflow | {"GPUS": "0"})  # It needs no GPU then.
        services.wait_for(f"{url['mlflow']}/health")
        services.wait_for(f"{url['airflow']}/api/v2/version")
        part("scheduler", [START, "scheduler"], airflow)
        api = AirflowApi(port["airflow"], secret["airflow"])
        wait_until(lambda: api("dags")["total_entries"], 180, every=1)

        # Policy starts by its schedule. Goals and encoder start because the data is new.
        assert api.outcome("data", api.trigger("data")) == "success"

        def promoted():
            tasks = api.tasks("~")
            assert not [task for task in tasks if task["state"] == "failed"]
            models = f"{url['mlflow']}/api/2.0/mlflow/registered-models/search"
            listed = requests.get(models, auth=("admin", secret["mlflow"])).text
            return listed.count('"champion"') == len(MODELS)

        wait_until(promoted, 2400, every=5)
        git(top, "clone", "origin.git", "laptop")
        yield SimpleNamespace(
            top=top, api=api, url=url, secret=secret, client=client, services=services
        )


def stage_runs(cluster):
    search = f"{cluster.url['mlflow']}/api/2.0/mlflow/runs/search"
    found = requests.post(
        search, json={"experiment_ids": ["1"]}, auth=("admin", cluster.secret["mlflow"])
    )
    return sorted(run["info"]["run_name"] for run in found.json()["runs"])


def test_the_scheduler_trains_every_model_on_the_right_worker(cluster):
    listed = cli_json(cluster.top / "laptop", "models", env=cluster.client)
    assert [(m["name"], m["version"], m["aliases"]) for m in listed] == [
        (n, 1, ["champion"]) for n in MODELS
    ]
    started = {dag: cluster.api.runs(dag)[0]["run_type"] for dag in ("policy", "goals", "follower")}
    assert started == {
        "policy": "scheduled",
        "goals": "asset_triggered",
        "follower": "asset_triggered",
    }
    cpu, gpu = (
        {log.stem for log in cluster.top.glob(f"{kind}-worker/embodiflow/logs/*")}
        for kind in ("cpu", "gpu")
    )
    data = {"fetch", "split", "household", "affordances", "oracle", "demonstrations"}
    assert cpu == data | {"interpreter", "policy"}
    assert gpu >= {"sft", "pools", "core", "prior", "ppo", "encoder"}
    assert git(cluster.top / "origin.git", "rev-list", "--count", "main") == "2"


def test_a_fresh_worker_recomputes_nothing_that_is_in_the_remote(cluster):
    before = stage_runs(cluster)
    for worker in ("cpu-worker", "gpu-worker"):
        shutil.rmtree(cluster.top / worker / "embodiflow/cache")
    # Without this, the run would know at once that nothing has changed.
    git(cluster.top / "origin.git", "update-ref", "-d", "refs/embodiflow/latest/encoder")
    assert cluster.api.outcome("encoder", cluster.api.trigger("encoder")) == "success"
    assert "cached" in (cluster.top / "gpu-worker/embodiflow/logs/encoder.log").read_text()
    assert stage_runs(cluster) == before


def test_a_version_loads_and_is_restored_with_its_workspace_gone(cluster, tmp_path):
    script = """
import mlflow, sys
model = mlflow.pyfunc.load_model("models:/instruction-encoder@champion")
print(model.predict(["sit down"]).shape, "embodiflow" not in sys.modules)
"""
    env = cluster.client | {"MLFLOW_DISABLE_TELEMETRY": "true"}
    assert (
        command(tmp_path, sys.executable, "-c", script, env=env).stdout.strip() == "(1, 128) True"
    )
    cli(
        cluster.top / "laptop",
        "restore",
        "goal-interpreter/1",
        tmp_path / "then",
        env=cluster.client,
    )
    assert (tmp_path / "then/build/core/adapter_model.safetensors").exists()


def test_a_task_outwaits_the_queue_timeout_behind_a_busy_gpu(cluster):
    assert cluster.api.outcome("busy", run := cluster.api.trigger("busy")) == "success"
    tasks = [task for task in cluster.api.tasks("busy", run) if task["queue"] == "gpu"]
    first, second = sorted(datetime.fromisoformat(task["start_date"]) for task in tasks)
    assert (second - first).total_seconds() > QUEUE_TIMEOUT
    assert [task["try_number"] for task in tasks] == [1, 1]


def test_a_run_s_configuration_is_never_executed(cluster, tmp_path):
    text = f"$(touch {tmp_path}/a); touch {tmp_path}/b {{{{ 1/0 }}}}"
    run = cluster.api.trigger("policy", set=[f"oracle.env={text}"])
    assert cluster.api.outcome("policy", run) == "failed"
    log = f"cpu-worker/airflow/logs/dag_id=policy/run_id={run}/task_id=code/attempt=1.log"
    assert "cannot make the environment" in (cluster.top / log).read_text()
    assert not list(tmp_path.iterdir())


def test_servers_are_on_loopback_refuse_strangers_and_leak_no_secret(cluster):
    processes = [p for service in cluster.services.processes.values() for p in family(service.pid)]
    assert listening(processes) == {"127.0.0.1"}
    assert requests.get(f"{cluster.url['airflow']}/api/v2/dags").status_code == 401
    assert (
        requests.get(f"{cluster.url['mlflow']}/api/2.0/mlflow/registered-models/search").status_code
        == 401
    )
    kept = [*cluster.top.rglob("*.log"), *files_in(cluster.top / "mlflow/artifacts")]
    texts = {path: path.read_text(errors="replace") for path in kept}
    texts["git"] = git(cluster.top / "origin.git", "log", "--all", "--patch")
    assert not [
        (place, name)
        for place, text in texts.items()
        for name, s in cluster.secret.items()
        if s in text
    ]


def test_the_compose_file_is_valid_and_has_no_default_password():
    compose = ["docker-compose", "--file", "docker/compose.yaml", "config"]
    required = set(re.findall(r"\$\{(\w+):\?", (PROJECT / "docker/compose.yaml").read_text()))
    assert {
        "POSTGRES_PASSWORD",
        "REDIS_PASSWORD",
        "MLFLOW_PASSWORD",
        "AIRFLOW_PASSWORD",
    } <= required
    command(PROJECT, *compose, ok=False, env=dict.fromkeys(required, ""))
    services = YAML().load(command(PROJECT, *compose, env=dict.fromkeys(required, "x")).stdout)[
        "services"
    ]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["init"]
    assert all(
        "127.0.0.1" in str(port)
        for service in services.values()
        for port in service.get("ports", ())
    )
    assert services["gpu-worker"]["deploy"]["resources"]["reservations"]["devices"]
