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
from urllib.parse import urlsplit

from filelock import Timeout

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.release.connection import artifact_root, connect
from embodiflow.ops.release.tracking import send_pending
from embodiflow.ops.scheduler.maintenance import prune_files, shorten
from embodiflow.ops.scheduler.setup import (
    AIRFLOW,
    airflow,
    airflow_env,
    empty_database,
    gpu_env,
    prune_airflow,
)
from embodiflow.ops.system.environment import MLFLOW_PAGES
from embodiflow.ops.system.events import deliver_pending, warn
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised
from embodiflow.params.checking import check_stages, load_params

HOST = "127.0.0.1"
MODELS_PAGE = "#/models?workflowType=machine_learning"  # MLflow's front page hides them.
START_SECONDS, STOP_SECONDS, UPKEEP_SECONDS = 180, 15, 3600
MLFLOW_AUTH = """[mlflow]
admin_username = admin
database_uri = sqlite:///users.db
default_permission = READ
auth_cache_ttl_seconds = 60
"""


class Services:
    """Servers that stop together: first on request, and then by force."""

    def __init__(self, logs: Path) -> None:
        self.logs, self._groups = logs, ExitStack()
        self.processes: dict[str, subprocess.Popen[str]] = {}
        logs.mkdir(parents=True, exist_ok=True)

    def start(
        self, name: str, command: Sequence[str], env: Mapping[str, str], cwd: Path | None = None
    ) -> None:
        with self.log(name).open("a") as log:  # Appending lets the file be emptied meanwhile.
            log.truncate(0)
            process = supervised(
                command, env=env, cwd=cwd or self.logs, stdout=log, stderr=subprocess.STDOUT
            )
            self.processes[name] = self._groups.enter_context(process)

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise EmbodiflowError(f"{name} has stopped. Its log: {self.log(name)}")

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
        print(f"Airflow  http://{HOST}:{airflow_port}  {_login(workspace, 'airflow')}")
        own = f"http://{HOST}:{mlflow_port}/{MODELS_PAGE}  {_login(workspace, 'mlflow')}"
        print(f"MLflow   {own if 'mlflow' in services.processes else 'at MLFLOW_TRACKING_URI'}")
        print("The schedules are on. Ctrl-C stops everything.", flush=True)
        while True:
            send_pending(workspace)
            deliver_pending(workspace)
            for _ in range(UPKEEP_SECONDS):
                services.check()
                time.sleep(1)
            prune(workspace, _airflow_env(workspace, airflow_port), services)


@contextmanager
def serving(workspace: Workspace, airflow_port: int, mlflow_port: int) -> Iterator[Services]:
    gpus = load_params(workspace.root).workers.gpus
    check_stages(workspace.root, read_graph(workspace.root).values())
    with _only_one(workspace), Services(workspace.home / "logs") as services:
        listen(airflow_port, "--airflow-port").close()
        connect(workspace)
        env = _airflow_env(workspace, airflow_port) | gpu_env(gpus)
        if workspace.tracking_uri.startswith("sqlite:"):
            listen(mlflow_port, "--mlflow-port").close()
            services.start("mlflow", *mlflow_server(workspace, mlflow_port))
            env[MLFLOW_PAGES] = f"http://{HOST}:{mlflow_port}"
        elif (server := urlsplit(workspace.tracking_uri)).scheme in ("http", "https"):
            pages = server._replace(netloc=server.netloc.rpartition("@")[2])
            env.setdefault(MLFLOW_PAGES, pages.geturl().rstrip("/"))
        airflow(env, "db", "migrate")
        airflow(env, "pools", "set", "gpu", str(gpus), "Stages that train or run a model")
        prune(workspace, env, services)
        services.start("api-server", [*AIRFLOW, "api-server"], env)
        services.start("dag-processor", [*AIRFLOW, "dag-processor"], env)
        services.wait_for(f"http://{HOST}:{airflow_port}/api/v2/version")
        # The scheduler's log server would listen on every interface.
        services.start("scheduler", [*AIRFLOW, "scheduler", "--skip-serve-logs"], env)
        if "mlflow" in services.processes:
            services.wait_for(f"http://{HOST}:{mlflow_port}/health")
        yield services


def prune(workspace: Workspace, env: dict[str, str], services: Services) -> None:
    """Keep the logs and Airflow's database from growing for ever. A failure stops no server."""
    try:
        live = [services.log(name) for name in services.processes]
        prune_files(workspace.home / "logs", "*.log*", spared=live)
        for log in live:
            shorten(log)
        prune_airflow(env)
    except (EmbodiflowError, OSError) as error:
        warn(f"Old logs and runs stay for another hour: {error}")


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


def mlflow_server(workspace: Workspace, port: int) -> tuple[list[str], dict[str, str], Path]:
    """The command, the environment and the working folder, which holds the server's users."""
    passwords = _passwords(workspace, "mlflow")
    (home := passwords.parent).mkdir(exist_ok=True)
    if not passwords.exists():  # MLflow takes a password only when it first makes the user.
        (home / "users.db").unlink(missing_ok=True)
    (home / "auth.ini").write_text(MLFLOW_AUTH)
    command = [sys.executable, "-m", "mlflow", "server", f"--host={HOST}", f"--port={port}"]
    command += ["--app-name=basic-auth", "--workers=1", "--no-serve-artifacts"]
    command += [f"--backend-store-uri={workspace.tracking_uri}"]
    command += [f"--default-artifact-root={artifact_root(workspace)}"]
    # Nearly every option of the server can also be set by a variable.
    env = {key: value for key, value in python_env().items() if not key.startswith("MLFLOW_")}
    env |= {
        "MLFLOW_AUTH_ADMIN_PASSWORD": _secrets(passwords, "admin")["admin"],
        "MLFLOW_AUTH_CONFIG_PATH": str(home / "auth.ini"),
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
        "MLFLOW_FLASK_SERVER_SECRET_KEY": secrets.token_urlsafe(48),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_TRACKING_URI": workspace.tracking_uri,
    }
    return command, env, home


def _airflow_env(workspace: Workspace, port: int) -> dict[str, str]:
    home = workspace.home / "airflow"
    home.mkdir(exist_ok=True)
    if not (home / "airflow.db").exists():
        shutil.copyfile(empty_database(), home / "airflow.db")
    _secrets(passwords := _passwords(workspace, "airflow"), "admin")
    return airflow_env(
        home,
        workspace.root / "dags",
        api__host=HOST,
        api__port=port,
        api__base_url=f"http://{HOST}:{port}",
        core__execution_api_server_url=f"http://{HOST}:{port}/execution/",
        core__simple_auth_manager_users="admin:admin",
        core__simple_auth_manager_passwords_file=passwords,
        workers__execution_api_timeout=60,  # On a busy machine, the first answer is slow.
        **_secrets(home / "keys.json", "api__secret_key", "api_auth__jwt_secret"),
    )


def _passwords(workspace: Workspace, server: str) -> Path:
    return workspace.home / server / "passwords.json"


def _login(workspace: Workspace, server: str) -> str:
    return f"(user admin, password in {_passwords(workspace, server)})"


def _secrets(path: Path, *names: str) -> dict[str, str]:
    """Random values, made once and readable by their owner alone."""
    if not path.exists():
        (draft := path.with_suffix(".draft")).touch(mode=0o600)
        write_json(draft, {name: secrets.token_urlsafe(48) for name in names})
        draft.rename(path)
    return read_json(path)
