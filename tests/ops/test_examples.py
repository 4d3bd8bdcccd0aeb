"""Adding, correcting, listing and removing examples, and the split that is made of them."""

import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from embodiflow import tables
from embodiflow.cli import app
from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_jsonl, write_jsonl
from embodiflow.goals.config import SplitConfig
from embodiflow.goals.data.responses import as_responses
from embodiflow.goals.data.split import is_pinned
from embodiflow.goals.schema import Example, Goal, load_examples, save_examples
from embodiflow.learning.job import Job
from embodiflow.learning.splits import SPLITS
from embodiflow.ops import examples, inference
from embodiflow.ops.examples import BENCHMARK, add_examples, list_examples, remove_examples
from embodiflow.ops.workspace import EXAMPLES, init
from embodiflow.params.files import read_section
from embodiflow.stages.data import split

EAI = [Example(f"open door {n}", goal=Goal.parse("OPEN(door)"), id=f"{n}_1") for n in range(40)]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    workspace = init(tmp_path / "workspace", "smoke")
    save_examples(workspace.root / BENCHMARK, EAI)
    monkeypatch.chdir(workspace.root)
    return workspace


def file(*lines):
    (path := Path("mine.csv")).write_text("\n".join(lines), encoding="utf-8")
    return path


def data(*arguments):
    return CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False)


def parts():
    config, out = read_section(SplitConfig, "split", Path()), Path("build/split")
    split.run(Job(), config, Path(BENCHMARK), Path(EXAMPLES), out)
    return {name: load_examples(out / f"{name}.jsonl") for name in (*SPLITS, "checks")}


def test_a_new_goal_corrects_an_example_which_then_always_trains():
    add_examples(file("id,instruction,goal,Room", "7,lock it,OPEN(door),hall"), split="test")
    said = data("add", fix := file("instruction,goal", "Lock it!,LOCKED(door)")).stderr
    assert "0 new, 1 corrected" in said and "OPEN(door) -> LOCKED(door)" in said
    add_examples(fix, split="test")
    [example] = list_examples()
    assert (str(example.goal), example.split) == ("LOCKED(door)", "train")
    assert (example.id, example.column("room")) == ("7", "hall")


def test_a_scene_is_the_same_with_and_without_the_robot():
    add_examples(file("instruction,objects,goal", 'lock it,"character,door",OPEN(door)'))
    add_examples(file("instruction,objects,goal", "lock it,door,LOCKED(door)"))
    assert [str(example.goal) for example in list_examples()] == ["LOCKED(door)"]


def test_a_column_that_no_model_reads_is_named():
    said = data("add", file("instruction,object,goal", "lock it,door,LOCKED(door)")).stderr
    assert "no model reads (1):\n  object\n" in said


@pytest.mark.parametrize("fetched", [True, False])
def test_a_correction_takes_the_place_of_a_held_out_benchmark_example(fetched):
    before = parts()
    said = before["test"][0].instruction
    if not fetched:
        Path(BENCHMARK).unlink()
    add_examples(fix := file("instruction,goal", f"{said},CLOSED(door)"))
    save_examples(Path(BENCHMARK), EAI)
    after = parts()
    found = [(name, str(e.goal)) for name in SPLITS for e in after[name] if e.instruction == said]
    assert found == [("train", "CLOSED(door)")]
    remove_examples(fix)
    assert parts() == before


def test_what_is_said_and_listed_is_where_the_stage_puts_it():
    rows = [f"chore {n},SIT,{'test' if n < 3 else ''}" for n in range(30)]
    said = data("add", file("instruction,goal,split", *rows)).stderr
    listed = {row["instruction"]: row["split"] for row in json.loads(data("list", "--json").stdout)}
    made = parts()
    for name in SPLITS:
        there = {e.instruction for e in made[name] if e.instruction in listed}
        assert there == {instruction for instruction, at in listed.items() if at == name}
        assert f"{len(there)} {name}" in said
    assert {listed[f"chore {n}"] for n in range(3)} == {"test"}


def test_a_cell_chooses_the_split_before_the_option():
    rows = file("instruction,goal,split", "sit,SIT,test", "lie,LIE,")
    added = json.loads(data("add", rows, "--split", "validation", "--json").stdout)
    assert [row["split"] for row in added] == ["test", "validation"]
    assert add_examples(rows) == []


def test_pins_and_ids_reach_the_split_in_the_fields_that_every_version_reads():
    add_examples(file("id,instruction,goal,room", "0_1,sit,SIT,hall"), split="test")
    add_examples(file("instruction,goal", *(f"rest {n},NONE" for n in range(9))), pin=True)
    made = parts()
    pinned = list(filter(is_pinned, made["checks"]))
    assert len(pinned) == 9 and set(pinned) <= set(made["train"])
    keys = {
        key for path in Path("build/split").iterdir() for row in read_jsonl(path) for key in row
    }
    assert keys == {"instruction", "objects", "goal", "id"}
    everything = [example for name in SPLITS for example in made[name]]
    exported = as_responses(everything, [example.goal for example in everything])
    assert sorted(row["identifier"] for row in exported) == sorted(e.id for e in EAI)


def test_two_goals_in_one_file_are_named_by_line_and_summarised():
    rows = [f"chore {n},{goal}" for n in range(100) for goal in ("SIT", "LIE")]
    said = data("add", file("instruction,goal", *rows)).stderr
    assert "line 2: 'chore 0' is SIT but line 3: 'chore 0' is LIE" in said
    assert "and 95 more" in said and said.count("\n") < 10
    assert {str(example.goal) for example in list_examples()} == {"LIE"}


def test_checking_names_paraphrases_and_corrections_and_changes_nothing(monkeypatch):
    vectors = {"sit": [1, 0], "open door 3": [0, 1], "take a seat": [1, 0.1], "sit down": [1, 0]}
    monkeypatch.setattr(inference, "embed", lambda said, **_: np.array([vectors[t] for t in said]))
    monkeypatch.setattr(examples, "BLOCK", 2)
    rows = "sit,SIT", "open door 3,SHUT(door)", "sit down,SIT", "take a seat,LIE"
    said = data("check", file("instruction,goal", *rows)).stderr
    assert "goals (1):\n  line 2: 'sit' is SIT but line 5: 'take a seat' is LIE" in said
    assert "3 new, 1 corrected" in said
    assert list_examples() == []


def test_removing_takes_only_what_is_named():
    rows = "1,sit,sofa,SIT", "2,sit,chair,SIT", "3,lie,,LIE", "3,eat,,EAT", "4,read,,READ"
    add_examples(file("id,instruction,objects,goal", *rows))
    with pytest.raises(EmbodiflowError, match="line 3: 2 examples have the id '3'"):
        remove_examples(file("id", "4", "3"))
    result = data("remove", file("id,instruction,objects", "4,,", ",Sit!,sofa", "2,sit,"), "--json")
    assert [row["id"] for row in json.loads(result.stdout)] == ["1", "4"]
    assert "line 4" in result.stderr
    assert [example.id for example in list_examples()] == ["2", "3", "3"]


def test_an_id_that_pandas_wrote_as_a_float_is_found():
    add_examples(file("id,instruction,goal", "12.0,sit,SIT", ",lie,LIE"))
    assert [example.instruction for example in remove_examples(file("id", "12"))] == ["sit"]


def test_the_list_is_a_file_of_examples():
    add_examples(file("instruction,objects,goal", 'wait,"cup, tray",NONE', 'put,,"ON(a, b); SIT"'))
    before = list_examples()
    Path("all.json").write_text(data("list", "--json").stdout)
    table = file(data("list").stdout)
    assert remove_examples(Path("all.json")) == before
    assert add_examples(table) == before


def test_stored_examples_open_whatever_a_new_file_may_hold(monkeypatch):
    goals = [Goal.parse(text) for text in ("the lamp is on", "N/A")]
    write_jsonl(Path(EXAMPLES), [Example("light it", goal=goal).to_json() for goal in goals])
    monkeypatch.setattr(tables, "MAX_BYTES", 100)
    add_examples(file("instruction,goal", "sit,SIT"))
    assert [example.goal for example in list_examples()][:2] == goals
    add_examples(file("instruction,goal", "light it,ON(lamp)"))
    assert [str(e.goal) for e in parts()["train"] if e.instruction == "light it"] == ["ON(lamp)"]
