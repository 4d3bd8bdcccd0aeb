"""The compose file's services, run with buildah from the images that `docker/build.sh` made.

Each gets the command, variables and health check that the compose file gives it. buildah's
containers share this machine's network, so every host name is replaced by a port on loopback.
"""

import base64
import json
import os
import subprocess
from contextlib import ExitStack

import pytest
import requests
from ruamel.yaml import YAML

from backends import PROJECT, backends, push_workspace
from embodiflow.ops.system.git import git
from support import AirflowApi, command, family, listening, wait_until

SERVERS = ("mlflow", "api-server", "dag-processor", "cpu-worker", "scheduler")
DAGS = ("policy", "promote-action-prior", "promote-ulps-policy")


def buildah(*arguments):
    return command(PROJECT, "buildah", *arguments).stdout.strip()


class Cluster:
    def __init__(self, top, back, cleanup):
        self.back, self.cleanup, self.containers = back, cleanup, {}
        origin = push_workspace(top, back.url["s3"])
        git(origin, "branch", "--move", "main", "trunk")  # Nothing may take `main` for granted.
        (bytecode := top / "bytecode").mkdir()  # In case the image was built without any.
        command(top, "chown", "--recursive", "1000", origin, bytecode)
        self.volumes = [f"--volume={origin}:/srv/origin.git", f"--volume={bytecode}:/srv/bytecode"]
        secret = back.secret
        settings = back.s3 | {
            "EMBODIFLOW_GIT_REMOTE": "/srv/origin.git",
            "GPUS": "0",
            "AWS_ENDPOINT_URL": back.url["s3"],
            "MLFLOW_ARTIFACTS": "s3://data/mlflow",
            "AIRFLOW_FERNET_KEY": base64.urlsafe_b64encode(os.urandom(32)).decode(),
            **{f"{name.upper()}_PASSWORD": value for name, value in secret.items()},
            **dict.fromkeys(["AIRFLOW_SECRET", "MLFLOW_SECRET"], secret["flask"]),
            "AIRFLOW_JWT_SECRET": secret["jwt"],
        }
        # The user's own docker/.env and variables stay out of it.
        (top / ".env").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        compose = ["docker-compose", f"--env-file={top}/.env", "--file=docker/compose.yaml"]
        bare = {"PATH": os.environ["PATH"]}
        text = subprocess.check_output([*compose, "config"], cwd=PROJECT, env=bare, text=True)
        here = {name: f"127.0.0.1:{port}" for name, port in back.port.items()}
        for theirs, ours in {
            "@postgres/": f"@{here['postgres']}/",
            "redis:6379": here["redis"],
            "mlflow:5000": here["mlflow"],
            "127.0.0.1:5000/": f"{here['mlflow']}/",
            "api-server:8080": here["airflow"],
            "127.0.0.1:8080/": f"{here['airflow']}/",
            "0.0.0.0": "127.0.0.1",
            "$$": "$",
        }.items():
            text = text.replace(theirs, ours)
        self.services = YAML().load(text)["services"]

    def inside(self, name, arguments=None, **changes):
        """The command that runs a service, or else those arguments in its container."""
        service = self.services[name]
        if name not in self.containers:
            self.containers[name] = buildah("from", "--pull-never", service["image"])
            self.cleanup.callback(buildah, "rm", self.containers[name])
        if not arguments:
            image = json.loads(buildah("inspect", self.containers[name]))["OCIv1"]["config"]
            arguments = [
                *service.get("entrypoint", image["Entrypoint"]),
                *service.get("command", ()),
            ]
        env = {
            **service["environment"],
            "AIRFLOW__API__PORT": self.back.port["airflow"],
            "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": 3600,
            "AWS_EC2_METADATA_DISABLED": "true",
            "MLFLOW_PORT": self.back.port["mlflow"],
            "MLFLOW_WORKERS": 1,
            "OMP_NUM_THREADS": 1,
            "PYTHONPYCACHEPREFIX": "/srv/bytecode",
            **changes,
        }
        options = [f"--env={key}={value}" for key, value in env.items() if value is not None]
        options += ["--isolation=chroot", "--hostname=localhost", *self.volumes]
        return ["buildah", "run", *options, self.containers[name], "--", *arguments]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as cleanup, backends(top := tmp_path_factory.mktemp("images")) as back:
        made = Cluster(top, back, cleanup)
        command(top, *made.inside("init"))
        for name in SERVERS[:-1]:
            back.services.start(name, made.inside(name), os.environ)
        back.services.wait_for(f"{back.url['airflow']}/api/v2/version")
        back.services.wait_for(f"{back.url['mlflow']}/health")
        made.api = api = AirflowApi(back.port["airflow"], back.secret["airflow"])
        for dag in wait_until(lambda: back.services.check() or api("dags")["dags"], 600, every=3):
            api(f"dags/{dag['dag_id']}", "PATCH", is_paused=dag["dag_id"] not in DAGS)
        back.services.start("scheduler", made.inside("scheduler"), os.environ)
        yield made


def test_a_cluster_without_gpus_trains_registers_and_promotes(cluster):
    back, api = cluster.back, cluster.api
    assert api.outcome("policy", api.trigger("policy")) == "success"

    def promoted():
        assert not [task for task in api.tasks("~") if task["state"] == "failed"]
        models = f"{back.url['mlflow']}/api/2.0/mlflow/registered-models/search"
        listed = requests.get(models, auth=("admin", back.secret["mlflow"])).text
        return listed.count('"champion"') == 2

    wait_until(promoted, 600, every=5)
    for folder in ("dvc/", "mlflow/"):
        assert back.storage.list_objects_v2(Bucket="data", Prefix=folder)["KeyCount"]
    processes = [p for server in back.services.processes.values() for p in family(server.pid)]
    assert listening(processes) == {"127.0.0.1"}


@pytest.mark.parametrize("name", SERVERS)
def test_the_health_check_passes(cluster, name):
    form, *check = cluster.services[name]["healthcheck"]["test"]
    command(PROJECT, *cluster.inside(name, check if form == "CMD" else ["sh", "-c", *check]))


def test_the_gpu_worker_refuses_to_start_without_a_gpu(cluster):
    start = cluster.inside("gpu-worker", GPUS=1, CUDA_VISIBLE_DEVICES="")
    ended = subprocess.run(start, capture_output=True, text=True, timeout=600)
    assert ended.returncode
    assert "CUDA does not work" in ended.stderr
