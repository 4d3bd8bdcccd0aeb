"""Users' files, as people and spreadsheets save them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.goals.data.responses import as_responses, parse_response, read_responses
from embodiflow.goals.data.user_files import read_examples
from embodiflow.goals.schema import Example, Goal

EXPECTED = [
    Example("Water the plant, please", ("plant", "watering_can"), Goal.parse("WET(plant); POUR")),
    Example("打开灯", ("灯",), Goal.parse("ON(灯)")),
]
CLEAN = (
    "instruction,objects,goal\n"
    '"Water the plant, please","plant, watering can",WET(plant); POUR\n'
    "打开灯,灯,ON(灯)\n"
)
ROWS = [example.to_json() for example in EXPECTED]
FILES = {
    "clean.csv": CLEAN,
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "titled.csv": "Our instructions,,\n,,\n" + CLEAN.replace("\n打", "\n,,\n\n打") + ",,\n",
    "semicolons.csv": 'Goal;Instruction; OBJECTS\n"wet(Plant);pour";Water the plant, please;'
    "plant,Watering Can\nON（灯）;打开灯;灯\n",
    "tabs.tsv": "instruction\tobjects\tgoal\nWater the plant, please\tplant;watering can\t"
    "POUR; WET(plant);\n打开灯\t灯\tON(灯)",
    "list.json": json.dumps(ROWS, indent=1),
    "lines.jsonl": "\ufeff" + "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_like_a_clean_one(tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name].encode())
    assert read_examples(path) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CLEAN.encode("gbk"), "UTF-8"),
        ("a.csv", CLEAN.encode("utf-16"), "UTF-8"),
        ("a.csv", b"text,goal\nhello,SLEEP\n", "column called instruction"),
        ("a.csv", b"Title\n\ninstruction,goal\nsleep,SLEEP\nsit,ON(a, b)\n", "line 5: more cells"),
        ("a.csv", b'instruction,goal\n"two\nlines",SLEEP\nsit,\n', "line 4: the goal is missing"),
        ("a.csv", b'instruction,goal\n"sit,SIT\nlie,LIE\n', "line 2: .* quotation"),
        ("a.csv", b"instruction,objects,goal\nsit,sofa,ON(chair)\n", "line 2: .*chair"),
        ("a.csv", b"instruction,goal\n" + b"x" * 2001 + b",SIT\n", "line 2: .*limit is 2000"),
        ("a.jsonl", b'{"instruction": "a", "goal": "SIT"}\n{oops}\n', "line 2: not valid JSON"),
        ("a.json", b'[{"instruction": "a", "goal": {"nodes": []}}]', "example 1: .*'nodes'"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(EmbodiflowError, match=message):
        read_examples(path)


def test_instructions_alone_may_hold_commas(tmp_path):
    (path := tmp_path / "a.csv").write_text("instruction\nsit down, then read\n")
    assert read_examples(path, need_goal=False) == [Example("sit down, then read")]


GOAL = Goal.parse("ON(cat's_bowl); ON(cup, table); SLEEP")
ANSWER = json.dumps(GOAL.to_json())


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"Here's the {{goal}}:\n```json\n{ANSWER}\n```\nThat's all.",
        ANSWER.replace('"', "'"),
        ANSWER.replace("}]", "},]").replace("_name", "\\_name"),
        ANSWER.replace('"edge', '// the relations\n"edge'),
        f'Format: {{"node goals": []}}. Answer: {{"answer": {ANSWER}}}',
    ],
)
def test_an_answer_is_found_in_what_models_write(text):
    assert parse_response(text) == GOAL


@given(st.text(alphabet="{}[]'\":, goals\\", max_size=60))
def test_junk_is_unreadable(text):
    assert parse_response(text) is None


def test_a_malformed_atom_still_counts():
    assert len(parse_response('{"node goals": [{"name": "tv"}, {}, "tv on"]}')) == 2


def test_exported_answers_read_back(tmp_path):
    write_json(path := tmp_path / "ours.json", as_responses([Example("a", id="1_1")], [GOAL]))
    assert read_responses(path) == {"1_1": GOAL}
