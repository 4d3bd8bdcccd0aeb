"""The manual's commands and examples, and the tools that it sends people to, on `smoke`."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest
import requests

from embodiflow.ops.system.processes import python_env, supervised
from embodiflow.ops.workspace import init
from support import EMBODIFLOW, add_stages, cli, command, commit_all, free_port, wait_until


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
    assert (root / "robot/requirements.txt").exists()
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


STATE = {"inputs": ["key ahead 1 target left 2"]}
VIEW = {"mission": "go", "image": [[[1, 0, 0]] * 7] * 7, "direction": 0}
slow = partial(pytest.param, marks=pytest.mark.cluster)


@pytest.mark.parametrize(
    ("name", "body", "size"),
    [
        ("goal-interpreter", {"dataframe_records": [{"instruction": "watch tv"}]}, 6),
        slow("action-prior", STATE, 2),
        slow("ulps-policy", STATE, 2),
        slow("instruction-encoder", {"inputs": ["sit down"]}, 128),
        slow("instruction-follower", {"dataframe_records": [VIEW]}, 5),
    ],
)
def test_mlflow_s_own_server_answers_as_ours_does(trained, name, body, size):
    theirs, ours = free_port(), free_port()
    serve = ["mlflow", "models", "serve", "-m", f"models:/{name}@champion"]
    serve += ["--env-manager=local", "--host=127.0.0.1", f"--port={theirs}"]
    env = python_env() | {"MLFLOW_TRACKING_URI": trained.tracking_uri}
    options = {"cwd": trained.root, "env": env, "stderr": subprocess.DEVNULL}

    def answer(port):
        with suppress(requests.ConnectionError):
            return requests.post(f"http://127.0.0.1:{port}/invocations", json=body).json()

    with (
        supervised(serve, **options),
        supervised([*EMBODIFLOW, "serve", name, f"--port={ours}"], **options),
    ):
        first, second = (wait_until(partial(answer, p), every=0.5) for p in (theirs, ours))
    assert first["predictions"] == second["predictions"]
    [row] = first["predictions"]
    assert len(row) == size + 2 * ("missing" in row)  # A declined goal also says why.


def test_the_page_on_a_model_of_one_s_own_works_as_written(blocks, tmp_path):
    page, root = "docs/own-model.md", init(tmp_path / "workspace").root
    [code], (stage, settings) = blocks(page, "python"), blocks(page, "yaml")
    assert len(code.splitlines()) < 80
    (root / "rooms.py").write_text(code)
    for split, rows in zip(("train", "validation"), blocks(page, "csv"), strict=True):
        (root / f"data/rooms-{split}.csv").write_text(rows)
    add_stages(root, stage)
    with (root / "params.yaml").open("a") as params:
        params.write(settings)
    said = [command(root, *shlex.split(line)).stdout for line in blocks(page, "sh")[0].splitlines()]
    assert "awaits approval" in said[0]
    assert json.loads(said[2]) == {"room": "bathroom"}
    assert "100.0" in said[3]
    cli(root, "restore", "room-guesser/1", tmp_path / "then")
    assert (tmp_path / "then/rooms.py").read_text() == code
    assert (tmp_path / "then/build/rooms/model.json").exists()
