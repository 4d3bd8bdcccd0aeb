"""Airflow's configuration for one machine."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.processes import python_env

AIRFLOW = [sys.executable, "-m", "airflow"]


def airflow_env(home: Path, dags: Path, **settings: object) -> dict[str, str]:
    """Settings are given as `section__key`. Those of any other Airflow here do not leak in."""
    env = {key: value for key, value in python_env().items() if not key.startswith("AIRFLOW")}
    settings = {
        "core__dags_folder": dags,
        "core__load_examples": False,
        "database__sql_alchemy_conn": f"sqlite:///{home / 'airflow.db'}",
        "logging__colored_console_log": False,
        **settings,
    }
    named = {f"AIRFLOW__{key.upper()}": str(value) for key, value in settings.items()}
    return {**env, **named, "AIRFLOW_HOME": str(home)}


def airflow(env: dict[str, str], *arguments: str) -> str:
    done = subprocess.run([*AIRFLOW, *arguments], env=env, capture_output=True, text=True)
    if done.returncode:
        raise EmbodiflowError(
            f"airflow {arguments[0]} failed: {(done.stderr or done.stdout)[-1000:]}"
        )
    return done.stdout


def empty_database() -> Path:
    """A migrated database to copy. Migrating takes ten seconds, so it is done once for a user."""
    folder = user_cache_path("embodiflow", ensure_exists=True)
    database = folder / f"airflow-{version('apache-airflow')}.db"
    with FileLock(folder / "airflow.lock"):
        if not database.exists():
            shutil.rmtree(home := folder / "migration", ignore_errors=True)
            airflow(airflow_env(home, home / "dags"), "db", "migrate")
            (home / "airflow.db").rename(database)
            shutil.rmtree(home)
    return database
