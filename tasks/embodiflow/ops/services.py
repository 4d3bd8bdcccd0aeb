"""Airflow and MLflow as servers on this machine's loopback."""

import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.ops.release.tracking import connect
from embodiflow.ops.scheduler.setup import AIRFLOW, airflow, airflow_env, empty_database
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised
from embodiflow.params.checking import load_params

HOST = "127.0.0.1"
MODELS_PAGE = "#/models?workflowType=machine_learning"  # MLflow's front page hides them.
START_SECONDS, STOP_SECONDS = 180, 15


class Services:
    """Servers that stop together: first on request, and then by force."""

    def __init__(self, logs: Path) -> None:
        self.logs, self._groups = logs, ExitStack()
        self.processes: dict[str, subprocess.Popen[str]] = {}
        logs.mkdir(parents=True, exist_ok=True)

    def start(
        self, name: str, command: Sequence[str], env: Mapping[str, str], cwd: Path | None = None
    ) -> None:
        with (self.logs / f"{name}.log").open("w") as log:
            process = supervised(
                command, env=env, cwd=cwd or self.logs, stdout=log, stderr=subprocess.STDOUT
            )
            self.processes[name] = self._groups.enter_context(process)

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise EmbodiflowError(f"{name} has stopped. Its log: {self.logs / name}.log")

    def wait_for(self, url: str) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(2 * START_SECONDS):
            self.check()
            with suppress(OSError), direct.open(url, timeout=5):
                return
            time.sleep(0.5)
        raise EmbodiflowError(f"{url} does not answer. The logs are in {self.logs}")

    def __enter__(self) -> "Services":
        return self

    def __exit__(self, *failure: object) -> None:
        with self._groups:
            for process in self.processes.values():
                process.terminate()
            deadline = time.monotonic() + STOP_SECONDS
            for process in self.processes.values():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))


def up(
    airflow_port: int = 8080, mlflow_port: int = 5000, workspace: Workspace | None = None
) -> None:
    """Serve until interrupted."""
    workspace = workspace or Workspace.find()
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    print("Starting Airflow and MLflow", file=sys.stderr)
    with suppress(KeyboardInterrupt), serving(workspace, airflow_port, mlflow_port) as services:
        passwords = workspace.home / "airflow" / "passwords.json"
        print(f"Airflow  http://{HOST}:{airflow_port}  (user admin, password in {passwords})")
        own = f"http://{HOST}:{mlflow_port}/{MODELS_PAGE}"
        print(f"MLflow   {own if 'mlflow' in services.processes else 'at MLFLOW_TRACKING_URI'}")
        print("The schedules are on. Ctrl-C stops everything.", flush=True)
        while True:
            services.check()
            time.sleep(1)


@contextmanager
def serving(workspace: Workspace, airflow_port: int, mlflow_port: int) -> Iterator[Services]:
    gpus = load_params(workspace.root).workers.gpus
    with _only_one(workspace), Services(workspace.home / "logs") as services:
        listen(airflow_port, "--airflow-port").close()
        connect(workspace)
        if workspace.tracking_uri.startswith("sqlite:"):
            listen(mlflow_port, "--mlflow-port").close()
            services.start("mlflow", *_mlflow_server(workspace, mlflow_port))
        env = _airflow_env(workspace, airflow_port)
        airflow(env, "db", "migrate")
        airflow(env, "pools", "set", "gpu", str(gpus), "Stages that train or run a model")
        services.start("api-server", [*AIRFLOW, "api-server"], env)
        services.start("dag-processor", [*AIRFLOW, "dag-processor"], env)
        services.wait_for(f"http://{HOST}:{airflow_port}/api/v2/version")
        # The scheduler's log server would listen on every interface.
        services.start("scheduler", [*AIRFLOW, "scheduler", "--skip-serve-logs"], env)
        if "mlflow" in services.processes:
            services.wait_for(f"http://{HOST}:{mlflow_port}/health")
        yield services


@contextmanager
def _only_one(workspace: Workspace) -> Iterator[None]:
    try:
        held = workspace.lock("up").acquire(blocking=False)
    except Timeout:
        raise EmbodiflowError("`embodiflow up` is already running in this workspace") from None
    with held:
        yield


def listen(port: int, option: str) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        advice = f"choose another with {option}"
        raise EmbodiflowError(f"cannot listen on port {port} ({error}): {advice}") from None


def _mlflow_server(workspace: Workspace, port: int) -> tuple[list[str], dict[str, str]]:
    command = [sys.executable, "-m", "mlflow", "server", f"--host={HOST}", f"--port={port}"]
    command += ["--workers=1", f"--backend-store-uri={workspace.tracking_uri}"]
    command += [
        "--no-serve-artifacts",
        f"--default-artifact-root={(workspace.home / 'artifacts').as_uri()}",
    ]
    unused = ("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "MLFLOW_ENABLE_AI_GATEWAY")
    return command, python_env() | dict.fromkeys(unused, "false")


def _airflow_env(workspace: Workspace, port: int) -> dict[str, str]:
    home = workspace.home / "airflow"
    home.mkdir(exist_ok=True)
    if not (home / "airflow.db").exists():
        shutil.copyfile(empty_database(), home / "airflow.db")
    return airflow_env(
        home,
        workspace.root / "dags",
        api__host=HOST,
        api__port=port,
        api__base_url=f"http://{HOST}:{port}",
        core__execution_api_server_url=f"http://{HOST}:{port}/execution/",
        core__parallelism=4,
        core__simple_auth_manager_users="admin:admin",
        core__simple_auth_manager_passwords_file=_secrets(home / "passwords.json", "admin")[0],
        **_secrets(home / "keys.json", "api__secret_key", "api_auth__jwt_secret")[1],
    )


def _secrets(path: Path, *names: str) -> tuple[Path, dict[str, str]]:
    """Random values, made once and readable by their owner alone."""
    if not path.exists():
        path.touch(mode=0o600)
        write_json(path, {name: secrets.token_urlsafe(48) for name in names})
    return path, read_json(path)
