"""`python -m embodiflow.stages NAME`, for built-in stages and the workspace's own."""

import re
import subprocess
import sys

import pytest

from embodiflow.files import read_json, write_json
from embodiflow.ops.pipeline.code import write_fingerprints
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.system.processes import python_env
from embodiflow.ops.workspace import init
from support import add_stages, command

COUNT = """
from dataclasses import dataclass
from pathlib import Path

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.learning.job import Job

@dataclass
class Count:
    start: int

def run(job: Job, count: Count, out: Path, step_size: float = 0.5, fail: str = ""):
    failures = {"net": DownloadError("down"), "input": EmbodiflowError("bad")}
    if fail in failures:
        raise failures[fail]
    out.write_text(str(count.start + step_size))
    job.finish({"seed": job.seed})
"""


@pytest.fixture
def root(tmp_path):
    root = init(tmp_path / "workspace", "smoke").root
    (root / "count.py").write_text(COUNT)
    with (root / "params.yaml").open("a") as file:
        file.write("count: {start: 1}\n")
    return root


def stage(root, line):
    arguments = [sys.executable, "-m", "embodiflow.stages", *line.split()]
    return subprocess.run(arguments, cwd=root, env=python_env(), capture_output=True, text=True)


def test_dvc_runs_a_module_of_the_workspace_twice_with_other_settings(root):
    add_stages(
        root,
        """
  count:
    foreach: [3, 7]
    do:
      cmd: >-
        python -m embodiflow.stages count --set count.start=${item} --set seed=@count.start
        --step-size 0.25 --out build/count-${item} --report build/metrics/count-${item}
      deps: [build/code/count.txt]
      params: [seed, count]
      outs: ["build/count-${item}", "build/metrics/count-${item}"]
""",
    )
    command(root, "dvc", "repro", "count", env={"PYTHONSAFEPATH": "1"})
    assert [(root / f"build/count-{n}").read_text() for n in (3, 7)] == ["3.25", "7.25"]
    assert read_json(root / "build/metrics/count-7/metrics.json") == {"seed": 1}
    assert not (root / "build/metrics/count").exists()


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("cuont", 1, "there is no stage 'cuont'"),
        ("count --out x --set count.start=a", 1, "count.start: Input should be a valid integer"),
        ("count --out x --fail input", 1, "bad"),
        ("count --out x --fail net", 75, "down"),
        ("count --out /dev/full", 75, "No space left"),
    ],
)
def test_the_exit_status_says_whether_another_try_can_help(root, line, status, message):
    done = stage(root, line)
    [printed] = done.stderr.splitlines()
    assert done.returncode == status
    assert message in printed


def test_the_manual_s_stages_fit_a_workspace(root, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/stages.md").read_text()
    add_stages(root, "".join(re.findall(r"(?ms)^```yaml\n(.*?)^```", manual)))
    (root / "lengths.py").write_text(re.findall(r"(?ms)^```python\n(.*?)^```", manual)[0])
    with (root / "params.yaml").open("a") as file:
        file.write("lengths: {longest: 80}\n")
    assert stage(root, "lengths --train data/examples.jsonl").stderr == ""
    write_fingerprints(root / "build/code")
    graph = read_graph(root)
    assert graph["my_evaluation@lava"].meta.registers.name == "policy-lava"
    listings = {dep for each in graph.values() for dep in each.deps if "build/code" in dep}
    assert all((root / path).read_text() for path in listings)


def test_a_report_replaces_nothing_else_in_its_folder(root):
    assert stage(root, "count --out x --report data").returncode == 0
    assert {path.name for path in (root / "data").iterdir()} >= {"examples.jsonl", "metrics.json"}


@pytest.mark.parametrize(
    ("name", "setting", "entry", "key"),
    [
        (
            "interpreter --calibration trained/part/weights",
            "pools.precision",
            "pooling",
            "precision",
        ),
        ("policy", "ppo.service_dropout", "guidance", "dropout"),
    ],
)
def test_a_serving_setting_goes_into_a_copy_of_the_model(root, name, setting, entry, key):
    write_json(root / "trained/embodiflow.json", {"format": 1})
    write_json(root / "trained/part/weights", [1])
    assert stage(root, f"{name} --model trained --out served --set {setting}=0.4").stderr == ""
    assert read_json(root / "served/embodiflow.json")[entry][key] == 0.4
    assert read_json(root / "served/part/weights") == [1]


def test_a_failure_s_cause_is_the_last_thing_said_though_torch_s_compiler_is_loaded(root):
    script = f"import torch._dynamo\n{COUNT}"
    (root / "count.py").write_text(script)
    failed = stage(root, "count --out counted --fail input")
    assert failed.stderr.splitlines()[-1] == "bad"
