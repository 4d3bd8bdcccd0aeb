"""Scenes, the wheel, the command, and task success."""

import json
import sys
from dataclasses import replace

import jupyddl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.goals.schema import Answer, Candidate, Example, Goal, save_examples
from embodiflow.household.benchmark import Benchmark
from embodiflow.household.scene import Scene
from embodiflow.household.success import task_success
from embodiflow.kind import Result
from embodiflow.ops import acting, inference
from embodiflow.ops.system.paths import Workspace
from embodiflow.stages.data import household
from embodiflow.studies.goals.folds import VIEWS, save_pools
from embodiflow.studies.household import study_household, study_household_answers
from support import cli, cli_json

LIGHT = Example("turn on the light", goal=Goal.parse("ON(light); PLUGGED_IN(light)"), id="125_2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda graph: graph.pop("edges"), "edges: field required"),
        (lambda graph: graph["nodes"][4].update(id="four"), "nodes.4.id"),
        (lambda graph: graph["nodes"][4].update(id=1), "two nodes have the id 1"),
        (lambda graph: graph["nodes"][4].update(class_name="(x)"), "is not a name"),
        (lambda graph: graph["nodes"].pop(3), "names the id 10"),
        (lambda graph: graph["nodes"][2].update(class_name="dog"), "class_name 'character'"),
        (lambda graph: graph["edges"].pop(0), "is not INSIDE"),
    ],
)
def test_a_malformed_graph_is_refused_with_its_cause(flat, change, message):
    change(graph := flat())
    with pytest.raises(EmbodiflowError, match=f"home.json is not a scene graph: .*{message}"):
        Scene.parse(json.dumps(graph).encode(), "home.json")


@given(st.data())
def test_a_damaged_file_is_a_scene_or_an_error(flat, data):
    text = json.dumps(flat()).encode()
    at = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:at] + data.draw(st.binary(max_size=3)) + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        assert Scene.parse(damaged, "file").robot.name == "character"
    except EmbodiflowError as error:
        assert str(error).startswith("file is not a scene graph") and "\n" not in str(error)


def test_odd_names_unknown_words_and_cycles_do_no_harm(pursue):
    odd = (
        "40 3D-打印机 | HAS_SWITCH SHINY | OFF HOT | INSIDE 1, UNDER 10",
        "41 bag | GRABBABLE | | INSIDE 42",
        "42 sack | GRABBABLE | | INSIDE 41",
    )
    assert pursue("ON(3d-打印机)", *odd).success
    assert "in no room" in pursue("ON(bag, table)", *odd).reason


def test_no_code_is_run_from_a_changed_wheel(fetch, benchmark, tmp_path):
    household.run(fetch, kept := tmp_path / "eai.whl")
    offline = replace(fetch, source=str(tmp_path / "missing.whl"))
    assert Benchmark.open(offline, kept).simulator.capacity("SIT", "couch") == 4
    assert not [name for name in sys.modules if name.startswith("virtualhome_eval")]

    (changed := tmp_path / "changed.whl").write_bytes(benchmark.content + b" ")
    assert Benchmark.open(fetch, changed).content == benchmark.content
    with pytest.raises(EmbodiflowError, match="SHA-256"):
        Benchmark.open(replace(fetch, source=str(changed)), changed)


def test_the_command_plans_a_typed_goal_and_writes_pddl_that_solves(flat, tmp_path):
    write_json(tmp_path / "my flat.json", flat())
    asked = ("act", "--scene", "my flat.json", "--goal", "ON(toaster)")
    found = cli_json(tmp_path, *asked, "--pddl", "out")
    assert found["success"] and found["goal"] == Goal.parse("ON(toaster)").to_json()
    assert found["plan"][-1] == {"action": "SWITCHON", "objects": [{"name": "toaster", "id": 14}]}
    solved = jupyddl.solve(*(str(tmp_path / f"out/{name}.pddl") for name in ("domain", "problem")))
    names = [operator.base_name for operator in solved.plan]
    assert names == [f"{a}(toaster_14)" for a in ("walk", "plugin", "switchon")]
    assert "+ ON(toaster.14)" in cli(tmp_path, *asked).stdout


def test_the_interpreter_sees_the_whole_default_scene(monkeypatch):
    def interpret(examples, version, workspace):
        assert {"dishwasher", "plate", "bed", "toilet"} < set(examples[0].objects)
        return [Answer([Candidate(Goal.parse("ON(plate, dishwasher)"), 0.9)], unsure=False)]

    monkeypatch.setattr(inference, "interpret", interpret)
    assert "PUTBACK" in [step.action for step in acting.act("wash the dishes").plan]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give an instruction"),
        ({"text": "sit", "scene": "0_0"}, "there is no scene '0_0'"),
        ({"text": "sit", "time_limit": 0}, "positive number"),
    ],
)
def test_bad_arguments_are_refused_before_a_model_is_loaded(options, message):
    with pytest.raises(EmbodiflowError, match=message):
        acting.act(**options)


def test_task_success_is_judged_by_what_happens(benchmark, flat, tmp_path):
    write_json(tmp_path / "flat.json", flat())

    def mine(goal):
        return Example("do it", goal=Goal.parse(goal), columns=(("Scene", "flat.json"),))

    cases = [
        (LIGHT, "ON(light)", True),  # Switching it on takes plugging it in.
        (LIGHT, "ON(television)", False),
        (replace(LIGHT, id="own:1"), "ON(light)", None),
        (mine("ON(light)"), "ON(light)", True),
        (mine("ON(light)"), "", False),  # Another light is on already.
        (mine("ON(light); ON(light)"), "ON(light)", False),
        (mine("READ|LOOKAT"), "LOOKAT", True),
        (mine("ON(television); WATCH"), "ON(television)", False),
        (mine("HOT(milk)"), "HOT(milk)", False),
        (mine(""), "", True),
        (mine(""), "ON(light)", False),
    ]
    examples, goals, expected = zip(*cases, strict=True)
    assert task_success(examples, list(map(Goal.parse, goals)), benchmark, tmp_path) == list(
        expected
    )


def test_results_gain_task_success_where_a_scene_can_be_read(pytestconfig, tmp_path):
    def mine(scene):
        return Example("do it", goal=Goal.parse("ON(light)"), columns=(("scene", scene),))

    cases = [
        (LIGHT, "ON(light)", 100),
        (LIGHT, "unsure", 0),
        (mine("125_2"), "ON(light)", 100),
        (Example("my row", goal=Goal.parse("OPEN(door)"), id="125_2"), "ON(light)", None),
        (mine("kitchen"), "ON(light)", None),
        (mine("gone.json"), "ON(light)", None),
    ]
    examples, answers, expected = zip(*cases, strict=True)
    save_examples(data := tmp_path / "data.jsonl", examples)
    results = [Result("", 0, answer) for answer in answers]
    assert acting.success_of(results, data, Workspace(pytestconfig.rootpath)) == list(expected)


def test_the_studies_score_references_and_attribute_failures(fetch, tmp_path):
    both = "HOLDS_LH(character, water_glass); HOLDS_RH(character, water_glass); DRINK"
    phone = Example("pick it up", goal=Goal.parse("HOLDS_RH(character, phone)"), id="195_1")
    examples = [LIGHT, phone, Example("drink", goal=Goal.parse(both), id="688_1")]
    save_examples(eai := tmp_path / "eai.jsonl", examples)
    save_examples(train := tmp_path / "train.jsonl", examples[1:])
    wheel, out = tmp_path / "none.whl", tmp_path / "out.json"

    study_household.run(fetch, wheel, eai, train, out, tmp_path)
    found = read_json(out)
    assert [found["reference goals"][part]["success"] for part in ("all", "held out")] == [
        66.7,
        100,
    ]
    assert (found["empty plan"]["all"]["success"], list(found["no plan"])) == (0, ["688_1"])
    [light, *_] = read_json(tmp_path / "virtualhome/action_sequencing/embodiflow_outputs.json")
    assert light["llm_output"].endswith('"SWITCHON": ["light", "411"]}')

    answers = [Answer([Candidate(e.goal, 0.9)], False) for e in examples]
    answers[0] = Answer(
        [Candidate(Goal.parse("ON(piano)"), 0.5), Candidate(LIGHT.goal, 0.4)], False
    )
    methods = dict.fromkeys(VIEWS, answers)
    save_pools(tmp_path / "pools/seen-0.json", examples, methods)
    study_household_answers.run(fetch, wheel, eai, tmp_path / "pools", out)
    failures = {row: found["failures"] for row, found in read_json(out).items()}
    assert failures["seen, whole scene, best goal only"] == {"goal": 1, "binding": 1, "plan": 1}
    assert failures["seen, relevant objects known, confident alternatives"] == {"plan": 1}
