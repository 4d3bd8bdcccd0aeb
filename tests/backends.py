"""What a cluster stands on, as local processes: PostgreSQL, Redis, S3 and a git remote."""

import getpass
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import boto3

from embodiflow.ops.services import Services
from embodiflow.ops.system.git import git
from embodiflow.ops.system.processes import python_env
from embodiflow.ops.workspace import init
from embodiflow.params.editing import edit_params
from support import add_stages, command, commit_all, free_port, wait_until

PROJECT = Path(__file__).parents[1]


@contextmanager
def backends(top):
    """Also chooses a port and a secret for MLflow and Airflow, which the caller starts."""
    port = {name: free_port() for name in ("postgres", "redis", "s3", "mlflow", "airflow")}
    url = {name: f"http://127.0.0.1:{number}" for name, number in port.items()}
    secret = {name: secrets.token_hex(32) for name in (*port, "jwt", "flask")}
    s3 = {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": secret["s3"],
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with ExitStack() as stack, Services(top / "logs") as services:
        moto = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port["s3"])]
        services.start("s3", moto, python_env())
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(port["redis"])]
        services.start("redis", [*redis, "--requirepass", secret["redis"]], os.environ)
        database = start_postgres(stack, services, port["postgres"], secret["postgres"])
        services.wait_for(url["s3"])
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": secret["s3"]}
        storage = boto3.client("s3", "us-east-1", endpoint_url=url["s3"], **keys)
        storage.create_bucket(Bucket="data")
        yield SimpleNamespace(
            port=port,
            url=url,
            secret=secret,
            services=services,
            database=database,
            s3=s3,
            storage=storage,
        )


def start_postgres(stack, services, port, password):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (folder / "password").write_text(password)
    programs, as_user = max(Path("/usr/lib/postgresql").glob("*/bin")), []
    if getpass.getuser() == "root":  # PostgreSQL refuses to run as root.
        shutil.chown(folder, "postgres")
        as_user = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]
    options = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
    command(folder, *as_user, programs / "initdb", *options, "-E", "UTF8", "data")
    options = ["-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
    services.start("postgres", [*as_user, str(programs / "postgres"), *options], os.environ, folder)
    url = f"postgresql://postgres:{password}@127.0.0.1:{port}"
    wait_until(lambda: os.system(f"{programs}/pg_isready -q -h 127.0.0.1 -p {port}") == 0)
    statements = ["-c", "CREATE DATABASE airflow", "-f", PROJECT / "docker/databases.sql"]
    command(folder, programs / "psql", url, *statements)
    return url.replace("postgresql", "postgresql+psycopg2")


def push_workspace(top, s3_url, schedules=(), stages=""):
    """Leave a `smoke` workspace in `top/origin.git` alone. Only those schedules are on."""
    root = init(top / "workspace", "smoke").root
    schedules = dict.fromkeys(["data", "goals", "encoder", "policy"]) | dict(schedules)
    edit_params(root / "params.yaml", {"schedules": schedules, "workers": {"retries": 0}})
    add_stages(root, stages)
    command(root, "dvc", "remote", "add", "--default", "storage", "s3://data/dvc")
    command(root, "dvc", "remote", "modify", "storage", "endpointurl", s3_url)
    commit_all(root)
    git(top, "clone", "--bare", str(root), "origin.git")
    shutil.rmtree(root)
    return top / "origin.git"
