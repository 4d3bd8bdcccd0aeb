"""A setting that names something unusable stops a run at its start."""

import sys

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.ops.pipeline import preflight
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.workspace import init
from embodiflow.params.editing import edit_params, parse_settings
from embodiflow.stages.preflight import run
from support import add_stages


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(root := init(tmp_path / "workspace", "smoke").root)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return root


def check(root, settings, here=True, calls=()):
    write_json(plan := root / "plan.json", {"here": here, "calls": calls, "settings": [settings]})
    run(plan)


@pytest.mark.parametrize(
    ("settings", "message", "anywhere"),
    [
        ({"oracle.env": "MiniGrid-Nope-v0"}, "oracle.env: cannot make", True),
        ({"oracle.env": "CartPole-v1"}, "oracle.env: .*not supported", True),
        ({"shift_study.envs.absent:Mine-v0.seeds": 1}, "shift_study.envs.*absent", True),
        ({"demonstrations.envs": ["MiniGrid-Empty-5x5-v0"]}, "demonstrations.envs", True),
        ({"sft.backbone.name": "random:huge"}, "sft.backbone: no random backbone", True),
        (
            {"encoder.backbone.name": "random:tiny-bert", "encoder.trainable_layers": 3},
            "encoder.trainable_layers: .*only 2",
            True,
        ),
        ({"prior.backbone.name": "/no/such/folder"}, "prior.backbone: /no/such/folder", False),
        ({"fetch.source": "/no/such.whl"}, "fetch.source: there is no file", False),
    ],
)
def test_it_is_refused_by_name_unless_a_worker_may_have_it(root, settings, message, anywhere):
    with pytest.raises(EmbodiflowError, match=message):
        check(root, settings, here=not anywhere)
    if not anywhere:
        check(root, settings, here=False)


def test_only_the_stages_that_are_about_to_run_are_checked(root):
    edit_params(root / "params.yaml", parse_settings(["oracle.env=Nope-v0"]))
    graph = read_graph(root)
    preflight.check(root, [graph["fetch"], graph["demonstrations"]])
    with pytest.raises(EmbodiflowError, match=r"\Aoracle.env: cannot make.*\Z"):
        preflight.check(root, [graph["ppo"]])


def test_the_section_of_a_user_s_stage_is_checked_against_its_dataclass(root):
    (root / "mine.py").write_text(
        "from dataclasses import make_dataclass\n"
        "def run(mine: make_dataclass('Mine', [('size', int)])): raise SystemExit\n"
    )
    with (root / "params.yaml").open("a") as file:
        file.write("mine: {size: 1, szie: 2}\n")
    add_stages(root, "  mine:\n    cmd: python -m embodiflow.stages mine\n    params: [mine]\n")
    with pytest.raises(EmbodiflowError, match=r"mine\.szie: unknown key"):
        preflight.check(root, [read_graph(root)["mine"]])
