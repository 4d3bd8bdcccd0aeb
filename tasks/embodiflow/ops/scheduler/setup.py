"""Airflow's configuration for one machine."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.environment import WORKSPACE, sqlite_uri
from embodiflow.ops.system.gpus import SLOTS
from embodiflow.ops.system.processes import python_env

AIRFLOW = [sys.executable, "-m", "airflow"]


def airflow_env(home: Path, dags: Path, **settings: object) -> dict[str, str]:
    """Settings are given as `section__key`. Those of any other Airflow here do not leak in."""
    if os.path.expandvars(home) != str(home):
        raise EmbodiflowError(f"Airflow would read a variable in {home}: use a path without $")
    env = {key: value for key, value in python_env().items() if not key.startswith("AIRFLOW")}
    # Every path is given. Airflow's defaults break on a %, and the airflow.cfg of a copied
    # workspace names the folders of the original.
    settings = {
        "core__dags_folder": dags,
        "core__load_examples": False,
        "core__plugins_folder": home / "plugins",
        "database__sql_alchemy_conn": sqlite_uri(home / "airflow.db"),
        "logging__base_log_folder": home / "logs",
        "logging__dag_processor_child_process_log_directory": home / "logs" / "dag_processor",
        "logging__colored_console_log": False,
        **settings,
    }
    named = {f"AIRFLOW__{key.upper()}": str(value) for key, value in settings.items()}
    return {**env, **named, "AIRFLOW_HOME": str(home), WORKSPACE: str(dags.parent)}


def gpu_env(slots: int) -> dict[str, str]:
    """Lets that many tasks train at once, on GPUs of their own, beside three light tasks."""
    return {SLOTS: str(slots), "AIRFLOW__CORE__PARALLELISM": str(slots + 3)}


def airflow(env: dict[str, str], *arguments: str) -> str:
    return _output(f"airflow {arguments[0]}", [*AIRFLOW, *arguments], env)


def prune_airflow(env: dict[str, str]) -> None:
    _output("pruning", [sys.executable, "-m", "embodiflow.ops.scheduler.maintenance"], env)


def _output(name: str, command: list[str], env: dict[str, str]) -> str:
    # `python -m` imports from its working folder, and the user's may hold an airflow.py.
    (home := Path(env["AIRFLOW_HOME"])).mkdir(exist_ok=True)
    done = subprocess.run(
        command, env=env, cwd=home, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise EmbodiflowError(f"{name} failed: {(done.stderr or done.stdout)[-1000:]}")
    return done.stdout


def empty_database() -> Path:
    """A migrated database to copy. Migrating takes ten seconds, so it is done once for a user."""
    folder = user_cache_path("embodiflow", ensure_exists=True).absolute()
    database = folder / f"airflow-{version('apache-airflow')}.db"
    with FileLock(folder / "airflow.lock"):
        if not database.exists():
            shutil.rmtree(home := folder / "migration", ignore_errors=True)
            airflow(airflow_env(home, home / "dags"), "db", "migrate")
            (home / "airflow.db").rename(database)
            shutil.rmtree(home)
    return database
