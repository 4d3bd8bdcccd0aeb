"""The user's environment variables, in a form that means the same in any folder."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from embodiflow import keep_loopback_direct

CHANNEL = "EMBODIFLOW_EVENTS_FD"
WORKSPACE = "EMBODIFLOW_WORKSPACE"  # For Airflow's tasks, which run in another folder.
MLFLOW_PAGES = "EMBODIFLOW_MLFLOW_PAGES"

_PATHS = """
    AWS_CA_BUNDLE AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE CURL_CA_BUNDLE DVC_GLOBAL_CONFIG_DIR
    DVC_SITE_CACHE_DIR EMBODIFLOW_HOME GIT_CONFIG_GLOBAL GIT_SSL_CAINFO
    GOOGLE_APPLICATION_CREDENTIALS HF_HOME HF_HUB_CACHE HF_TOKEN_PATH HUGGINGFACE_HUB_CACHE
    MLFLOW_TRACKING_CLIENT_CERT_PATH MLFLOW_TRACKING_SERVER_CERT_PATH MPLCONFIGDIR NETRC
    PIP_CACHE_DIR PIP_CERT PIP_CONFIG_FILE PYTHONPYCACHEPREFIX REQUESTS_CA_BUNDLE SSL_CERT_FILE
    TEMP TMP TMPDIR TORCH_HOME XDG_CACHE_HOME XDG_CONFIG_HOME
""".split()
_PATH_LISTS = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")

# These would send records to another program's run or registry, or send them late.
FOREIGN_MLFLOW = """
    MLFLOW_ACTIVE_MODEL_ID MLFLOW_ENABLE_ASYNC_LOGGING MLFLOW_EXPERIMENT_ID MLFLOW_EXPERIMENT_NAME
    MLFLOW_REGISTRY_URI MLFLOW_RUN_CONTEXT MLFLOW_RUN_ID
""".split()
# These change what a Python program does, or prints.
_FOREIGN_PYTHON = """
    PYTHONDEVMODE PYTHONINSPECT PYTHONIOENCODING PYTHONOPTIMIZE PYTHONPROFILEIMPORTTIME
    PYTHONSAFEPATH PYTHONVERBOSE PYTHONWARNDEFAULTENCODING PYTHONWARNINGS
""".split()


def inherited() -> dict[str, str]:
    """What a child process, which runs in another folder, takes over from this one."""
    keep_loopback_direct()
    dropped = {CHANNEL, *FOREIGN_MLFLOW, *_FOREIGN_PYTHON}
    env = {name: value for name, value in os.environ.items() if name not in dropped}
    for name, value in env.items():
        if value and name in _PATHS:
            env[name] = str(absolute(value))
        elif value and name in _PATH_LISTS:
            env[name] = os.pathsep.join(str(absolute(path)) for path in value.split(os.pathsep))
        elif value and name == "MLFLOW_TRACKING_URI":
            env[name] = absolute_tracking_uri(value)
        elif value and name == "EMBODIFLOW_GIT_REMOTE":
            env[name] = absolute_remote(value)
    return env


def absolute(path: str) -> Path:
    return Path(os.path.expanduser(path)).absolute()


def absolute_remote(remote: str) -> str:
    return str(absolute(remote)) if os.path.exists(remote) else remote


def sqlite_uri(database: Path) -> str:
    return f"sqlite:///{_escaped(str(database))}"


def absolute_tracking_uri(uri: str) -> str:
    if sqlite := re.fullmatch(r"sqlite(?:\+pysqlite)?:///(.+)", uri, re.DOTALL):
        folder, name = os.path.split(sqlite[1])
        # People write sqlite:///$PWD/mlflow.db, and escape nothing.
        written = os.path.join(_escaped(folder), name) if os.path.isdir(folder) else sqlite[1]
        path, mark, options = written.partition("?")
        return sqlite_uri(absolute(unquote(path))) + mark + options
    if uri.startswith("file:"):
        return absolute(unquote(urlsplit(uri).path)).as_uri()
    return uri if ":" in uri or uri.startswith("databricks") else absolute(uri).as_uri()


def _escaped(path: str) -> str:
    return re.sub(r"[%?#]", lambda found: f"%{ord(found[0]):02X}", path)
