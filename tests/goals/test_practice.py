"""Practice commands, the everyday validation examples, and ALFRED's examples."""

import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.goals.config import AffordancesConfig
from embodiflow.goals.data import alfred
from embodiflow.goals.data.practice.mixture import commands
from embodiflow.goals.data.practice.phrasing import expand, inflected
from embodiflow.goals.data.practice.sentences import sentences
from embodiflow.goals.data.practice.staging import staged
from embodiflow.goals.data.practice.tasks import Thing, tasks
from embodiflow.goals.data.practice.validation import everyday_examples
from embodiflow.goals.data.split import labelled, normalise
from embodiflow.goals.schema import Atom, Example, Goal

EVERYTHING = (
    "SITTABLE LIEABLE GRABBABLE SURFACES CONTAINERS POURABLE RECIPIENT CLOTHES LOOKABLE DRINKABLE "
    "READABLE EATABLE CUTTABLE MOVABLE PERSON"
).split()
THINGS = {
    "widget": Thing(EVERYTHING, ["gizmo"], ["shelf"]),
    "gadget": Thing(EVERYTHING, [], []),
    "oven": Thing(["HAS_SWITCH", "HAS_PLUG", "CAN_OPEN"], [], []),
    "candle": Thing(["HAS_SWITCH"], [], []),
}


@pytest.fixture(scope="module")
def generated():
    return list(islice(commands(THINGS, random.Random(0)), 3000))


@given(st.integers(0, 2**32))
def test_a_task_asks_only_what_its_objects_allow(seed):
    for task in islice(tasks(THINGS, random.Random(seed)), 30):
        assert not task.absent(task.goal)
        switched = {a.objects[0] for a in task.goal if a.predicate == "ON" and a.kind == "node"}
        assert switched <= {"oven", "candle"}
        assert Atom("PLUGGED_IN", ("candle",)) not in task.goal
        if "oven" in switched:
            assert set(Goal.parse("PLUGGED_IN(oven); CLOSED(oven)")) <= set(task.goal)


def test_a_wording_stands_for_each_of_its_choices():
    rng, phrases = random.Random(0), {"shut": "close|shut"}
    texts = {expand("(<shut>|open) (the (front |)|)door|go", phrases, rng) for _ in range(500)}
    verbs, doors = ("close", "shut", "open"), ("door", "the door", "the front door")
    assert texts == {"go", *(f"{verb} {door}" for verb in verbs for door in doors)}


def test_verbs_are_inflected():
    orders = ("put it down", "close it", "open it", "carry it")
    assert [
        inflected(o, "ing").split()[0] for o in orders
    ] == "putting closing opening carrying".split()
    assert [inflected(o, "ed").split()[0] for o in orders] == "put closed opened carried".split()


def test_only_requests_have_goals(generated):
    without = {"prohibition", "remark", "question", "chatter", "exception"}
    aimless = {command.family.removesuffix("s") for command in generated if not command.goal}
    assert without <= aimless <= {*without, "pronoun"}
    assert not without & {each.family.removesuffix("s") for each in generated if each.goal}
    assert not [command for command in generated if set(command.instruction) & set("{}<>|()")]


def test_some_commands_are_about_absent_objects_and_some_scenes_are_huge(generated):
    absent = [(command, name) for command in generated for name in command.absent(command.goal)]
    assert 0.03 < len(absent) / len(generated) < 0.1
    unsaid = {
        name for each, name in absent if name.replace("_", " ") not in each.instruction.lower()
    }
    assert "lamp" in unsaid and len(unsaid) < 50  # Those that go without saying.
    assert max(len(command.objects) for command in generated) > 200


def test_a_sentence_keeps_its_goal_in_any_scene():
    lines = {normalise(line.instruction): line for _, line in sentences()}
    assert len(lines) == len(sentences())
    checked = [
        (command, line)
        for command in islice(staged(random.Random(1)), len(lines))
        if (line := lines.get(normalise(command.instruction)))  # The others have typos.
    ]
    assert len(checked) > len(lines) / 2
    for command, line in checked:
        assert sorted(a.predicate for a in command.goal) == sorted(a.predicate for a in line.goal)
        assert line.absent <= set(command.absent(command.goal))


def test_no_validation_sentence_is_practised():
    examples = everyday_examples(AffordancesConfig(commands=1, validation=100))
    practised = {normalise(line.instruction) for _, line in sentences()}
    assert not practised & {normalise(example.instruction) for example in examples}


def test_a_seed_gives_the_same_commands(generated):
    assert list(islice(commands(THINGS, random.Random(0)), 200)) == generated[:200]


def test_everyday_examples_have_a_family_for_each_kind():
    examples = everyday_examples(AffordancesConfig(commands=1, validation=100))
    assert min(Counter(example.family for example in examples).values()) >= 14
    assert not [example for example in examples if example.absent(example.goal)]
    few = everyday_examples(AffordancesConfig(commands=1, validation=1))
    assert [example.family for example in few] == list(dict.fromkeys(e.family for e in examples))
    assert not everyday_examples(AffordancesConfig(commands=0, validation=100))


def test_only_the_benchmark_s_empty_goals_are_gaps():
    gap, *wanted = (Example("hello", id=id) for id in ("27_2", "", "own:1", "pin:"))
    assert labelled([gap, *wanted]) == wanted


def test_alfred_s_episodes_become_examples(tmp_path):
    params = {"object_target": "CD", "mrecep_target": "Box", "parent_target": "TVStand"}
    episode = {
        "task_type": "pick_and_place_with_movable_recep",
        "pddl_params": params | {"toggle_target": "", "object_sliced": True},
        "scene": {"floor_plan": "Plan1", "object_poses": [{"objectName": "KeyChain_1f"}]},
        "turk_annotations": {"anns": [{"task_desc": "Box  the disc. "}, {"task_desc": "Move it"}]},
    }
    write_json(tmp_path / "data/json_2.1.0/train/task/trial/traj_data.json", episode)
    write_json(tmp_path / "gen/layouts/Plan1-objects.json", ["Sink", "SinkBasin", "TVStand"])
    first, second = alfred.read(tmp_path, "train")
    assert (first.instruction, second.instruction) == ("Box the disc.", "Move it")
    assert first.goal == Goal.parse("SLICED(cd); INSIDE(cd, box); ON(box, tv_stand)")
    assert set(first.objects) == {"character", "cd", "box", "tv_stand", "key_chain", "sink_basin"}
    with pytest.raises(EmbodiflowError, match="a clone of ALFRED"):
        list(alfred.read(tmp_path, "valid_seen"))
