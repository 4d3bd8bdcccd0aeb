"""Driving a workspace from outside, as its user does."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import requests

from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.processes import python_env

MODELS = [
    "action-prior",
    "goal-interpreter",
    "instruction-encoder",
    "instruction-follower",
    "ulps-policy",
]
EMBODIFLOW = [sys.executable, "-m", "embodiflow"]


def command(folder, *arguments, ok=True, env=None):
    done = subprocess.run(
        list(map(str, arguments)),
        cwd=folder,
        env=python_env() | (env or {}),
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def cli(folder, *arguments, **options):
    return command(folder, *EMBODIFLOW, *arguments, **options)


def cli_json(folder, *arguments, **options):
    return json.loads(cli(folder, *arguments, "--json", **options).stdout)


def start(folder, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([*EMBODIFLOW, *arguments], cwd=folder, text=True, **pipes)


def stages_run(output):
    return re.findall(r"(?m)^(\S+): running$", output)


def usual_stages(root):
    """The stages of a plain `embodiflow run`."""
    return {
        address: stage for address, stage in read_graph(root).items() if stage.file == "dvc.yaml"
    }


def commit_all(root):
    git(root, "add", "--all")
    git(root, "commit", "--no-gpg-sign", "-m", "Edit", env=MACHINE)


def add_stages(root, text):
    path = root / "dvc.yaml"
    path.write_text(path.read_text().replace("\nmetrics:\n", f"\n{text}\nmetrics:\n"))


def wait_until(condition, seconds=120, every=0.05):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still waiting for {condition} after {seconds} s"
        time.sleep(every)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def family(pid):
    return [parent := psutil.Process(pid), *parent.children(recursive=True)]


def alive(processes):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return list(filter(running, processes))


def listening(processes):
    addresses = set()
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            addresses |= {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
    return addresses


@contextmanager
def webhook(reply=None):
    """A URL, and the list of what has been posted to it."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", received
        server.shutdown()


class AirflowApi:
    def __init__(self, port, password):
        self.url = f"http://127.0.0.1:{port}"
        login = requests.post(
            f"{self.url}/auth/token", json={"username": "admin", "password": password}
        )
        self.headers = {"Authorization": f"Bearer {login.json()['access_token']}"}

    def __call__(self, path, method="GET", **body):
        response = requests.request(
            method, f"{self.url}/api/v2/{path}", json=body or None, headers=self.headers
        )
        response.raise_for_status()
        return response.json()

    def runs(self, dag):
        return self(f"dags/{dag}/dagRuns?limit=100")["dag_runs"]

    def tasks(self, dag, run="~"):
        return self(f"dags/{dag}/dagRuns/{run}/taskInstances?limit=100")["task_instances"]

    def trigger(self, dag, **conf):
        return self(f"dags/{dag}/dagRuns", "POST", logical_date=None, conf=conf)["dag_run_id"]

    def outcome(self, dag, run):
        def state():
            found = self(f"dags/{dag}/dagRuns/{run}")["state"]
            return found if found in ("success", "failed") else None

        return wait_until(state, 900, every=2)
