"""The manual's commands and examples, and the tools that it sends people to, on `smoke`."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import requests

from embodiflow.ops.processes import python_env, supervised
from support import command, commit_all, free_port, wait_until


@pytest.fixture
def blocks(pytestconfig):
    def of(page, language):
        text = (pytestconfig.rootpath / page).read_text()
        return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)

    return of


def test_the_readme_s_commands_and_the_python_example_work(trained, blocks):
    root = trained.root
    (root / "mine.csv").write_text(blocks("docs/own-data.md", "csv")[0])
    lines = "".join(blocks("README.md", "sh")).splitlines()
    typed = [shlex.split(line, comments=True) for line in lines if line.startswith("embodiflow ")]
    typed.remove(["embodiflow", "up"])  # It never ends, and has a cluster test of its own.
    assert len(typed) >= 4
    for arguments in typed:
        command(root, *arguments)
    assert (root / "episode.gif").exists()
    assert (root / "build/report.html").exists()
    assert "fern" in (root / "data/examples.jsonl").read_text()
    [script] = blocks("docs/own-data.md", "python")
    assert command(root, sys.executable, "-c", script).stdout.endswith("(2, 128)\n")


def test_dvc_s_own_experiments_and_diffs_work(trained):
    root = trained.root
    commit_all(root)
    assert '"sft" -> "pools"' in command(root, "dvc", "dag", "--dot").stdout
    command(root, "dvc", "exp", "run", "-S", "oracle.states=50", "oracle")
    [changes] = json.loads(command(root, "dvc", "metrics", "diff", "--json").stdout).values()
    assert changes["train_states"] == {"old": 600, "new": 50, "diff": -550}


def test_mlflow_s_own_server_serves_a_champion(trained):
    port = free_port()
    serve = ["mlflow", "models", "serve", "-m", "models:/goal-interpreter@champion"]
    serve += ["--env-manager=local", "--host=127.0.0.1", f"--port={port}"]
    env = python_env() | {"MLFLOW_TRACKING_URI": trained.tracking_uri}

    def answer():
        request = {"dataframe_records": [{"instruction": "watch tv", "objects": "television"}]}
        try:
            return requests.post(f"http://127.0.0.1:{port}/invocations", json=request).json()
        except requests.ConnectionError:
            return None

    with supervised(serve, cwd=trained.root, env=env, stderr=subprocess.DEVNULL):
        [goal] = wait_until(answer, every=0.5)["predictions"]
    assert goal.keys() >= {"node goals", "confidence"}
