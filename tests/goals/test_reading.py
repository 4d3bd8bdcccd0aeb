"""Users' files, as people and spreadsheets save them."""

import json
import re
import zipfile
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.goals.data.responses import as_responses, parse_response, read_responses
from embodiflow.goals.data.user_files import example_from, read_examples, read_instructions
from embodiflow.goals.schema import Example, Goal
from embodiflow.tables import binary, read_rows, rows_of_csv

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
        ("a.csv", b'instruction,goal\n"up,ON(tv)\ndown",OFF(tv)\n', "line 2: .* quotation"),
        ("a.csv", b"instruction,goal\nblink,ON(lamp); off(lamp)\n", "line 2: .*cannot both hold"),
        ("a.csv", b"instruction,objects,goal\nsit,sofa,ON(chair)\n", "line 2: .*chair"),
        ("a.csv", b"instruction,goal\n" + b"x" * 2001 + b",SIT\n", "line 2: .*limit is 2000"),
        ("a.jsonl", b'{"instruction": "a", "goal": "SIT"}\n{oops}\n', "line 2: not valid JSON"),
        ("a.json", b'[{"instruction": "a", "goal": {"nodes": []}}]', "example 1: .*'nodes'"),
        ("a.jsonl", rb'{"instruction": "a \ud83d", "goal": "SIT"}', "half of a character"),
        ("a.jsonl", rb'{"instruction": "a", "goal": "SIT", "by": "\ud83d"}', "half of a character"),
        ("a.jsonl", rb'{"instruction": "a\u0000", "goal": "SIT"}', "control character"),
        ("a.json", b'[["sit", "SIT"]]', "example 1: .*names its columns"),
        ("a.csv", b"instruction,goal\n???,SIT\n", "line 2: .*no words"),
        ("a.csv", b"instruction,goal\nsit," + b"ON(lamp);" * 200, "line 2: .*limit is 1000"),
        ("a.csv", b"instruction,goal,split\nsit,SIT,later\n", "line 2: .*train, validation"),
        ("a.csv", b"instruction,goal,pin\nsit,SIT,maybe\n", "line 2: .*yes or no"),
        ("a.csv", b"instruction,goal\nsit\0,SIT\n", "line 2 holds a NUL"),
        ("a.json", b'// mine\n[\n{"instruction": "a"}\n]', "json: not valid JSON"),
        ("a.xlsx", CLEAN.encode(), "not a readable XLSX"),
        ("a.parquet", CLEAN.encode(), "not a readable Parquet"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(EmbodiflowError, match=message):
        read_examples(path)


def test_instructions_alone_may_hold_commas(tmp_path):
    (path := tmp_path / "a.csv").write_text("instruction\nsit down, then read\n")
    assert read_examples(path, need_goal=False) == [Example("sit down, then read")]


@pytest.mark.parametrize(
    "goal",
    "N/A,n.a.,TBD,tbd (ask Kim),-,?,;,{},[],null,NaN,unknown,42,x,the lamp is on,lamp on,"
    "LAMP IS ON,the lamp is on (I think),NO GOAL,灯是开着的,ON(lamp); then sleep,NONE; SLEEP".split(
        ","
    ),
)
def test_a_remark_is_not_a_goal(goal):
    with pytest.raises(EmbodiflowError):
        example_from({"instruction": "light it", "goal": goal})


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "sleep": "SLEEP",
        "PLUG IN": "PLUG_IN",
        "plug in()": "PLUG_IN",
        "rinse | wash": "RINSE|WASH",
        "empty(cup).": "EMPTY(cup)",
        "to the left of(cup, plate)": "TO_THE_LEFT_OF(cup, plate)",
        "睡觉；在上（杯子、桌子）。": "在上(杯子, 桌子); 睡觉",
        "चालू(बत्ती)": "चालू(बत्ती)",
        "เปิด(ตู้เย็น)": "เปิด(ตู้เย็น)",
        "OPEN(《红楼梦》)": "OPEN(《红楼梦》)",
        "none": "NONE",
    }.items(),
)
def test_a_typed_goal_is_understood(typed, meant):
    assert str(example_from({"instruction": "do it", "goal": typed}).goal) == meant


cells = st.text(max_size=12) | st.sampled_from(["SIT", "ON(ß)", "['a' 'b']", "{'a': 1}", "NONE"])


@given(
    st.dictionaries(st.sampled_from(["objects", "title", "id", "Room", "columns"]), cells), cells
)
def test_whatever_is_accepted_reads_back(others, goal):
    try:
        example = example_from({"instruction": "sit", "goal": goal} | others)
    except EmbodiflowError:
        return
    stored = json.loads(json.dumps(example.to_json(), ensure_ascii=False).encode())
    assert Example.from_json(stored) == example_from(stored) == example


EXPORTS = {
    "indexed.csv": lambda frame, path: frame.to_csv(path),
    "twice.csv": lambda frame, path: frame.assign(**{"Unnamed: 0": [0, 1]}).to_csv(path),
    "arrays.csv": lambda frame, path: frame.assign(objects=frame.objects.map(np.array)).to_csv(
        path
    ),
    "dicts.csv": lambda frame, path: frame.assign(goal=[r["goal"] for r in ROWS]).to_csv(path),
    "lines.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "nan.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"))),
    "frame.xlsx": lambda frame, path: frame.to_excel(path),
    "frame.parquet": lambda frame, path: frame.set_axis([5, 3]).to_parquet(path),
    **{
        f"{orient}.json": lambda frame, path: frame.to_json(path, orient=path.stem, index=None)
        for orient in ("columns", "index", "records", "split", "table")
    },
}


@pytest.mark.parametrize("name", EXPORTS)
def test_what_pandas_exports_is_read(tmp_path, name):
    frame = pd.DataFrame(
        {"instruction": e.instruction, "objects": list(e.objects), "goal": str(e.goal)}
        for e in EXPECTED
    )
    EXPORTS[name](frame.assign(family=[7, None], id=[1, 2]), path := tmp_path / name)
    first, second = EXPECTED
    assert read_examples(path) == [replace(first, family="7", id="1"), replace(second, id="2")]
    assert read_instructions(path) == [first.instruction, second.instruction]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_every_visible_sheet_of_examples_is_read(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx",
        notes=[["Ask Kim"]],
        hall=[["Hall"], [], ["Instruction", "Goal", "Day"], ["sit", "SIT", datetime(2026, 3, 1)]],
        old=[["instruction", "goal"], ["stand", "STAND"]],
        bedroom=[[None, "goal", "instruction", "id"], [], [None, "LIE", "lie", 7.0]],
    )
    assert read_examples(path) == [
        Example("sit", goal=Goal.parse("SIT"), columns=(("Day", "2026-03-01"),)),
        Example("lie", goal=Goal.parse("LIE"), id="7"),
    ]


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    rows = [["instruction", "goal", "objects"], ["sit", "SIT", "sofa"], ["rest"], ["lie", "LIE"]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", den=rows))
    for cells in ("B2:B3", "C2:C3"):
        book["den"].merge_cells(cells)
    book.save(path)
    found = [(e.instruction, str(e.goal), e.objects) for e in read_examples(path)]
    assert found == [("sit", "SIT", ("sofa",)), ("rest", "SIT", ("sofa",)), ("lie", "LIE", ())]


def test_a_sheet_whose_header_is_misspelt_is_not_skipped(tmp_path):
    sheets = {"hall": [["instruction", "goal"], ["sit", "SIT"]], "help": [["Instructions"], ["Go"]]}
    assert len(read_examples(workbook(tmp_path / "a.xlsx", **sheets))) == 1
    path = workbook(tmp_path / "b.xlsx", **sheets, den=[["Instructions", "goal"], ["lie", "LIE"]])
    with pytest.raises(EmbodiflowError, match="'den', row 1 has 'Instructions' in place of"):
        read_examples(path)


def test_a_formula_gives_its_saved_value_or_an_error(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[["instruction", "objects"], ["sit", '="sofa"']])
    with pytest.raises(EmbodiflowError, match="row 2: the formula in cell B2"):
        read_examples(path, need_goal=False)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for member in old.namelist():
            saved = rb'<c r="B2" t="str"><f>"sofa"</f><v>sofa</v></c>'
            new.writestr(member, re.sub(rb'<c r="B2".*?</c>', saved, old.read(member)))
    assert read_examples(tmp_path / "b.xlsx", need_goal=False) == [Example("sit", ("sofa",))]
    with pytest.raises(EmbodiflowError, match="A2 holds the error #REF!"):
        read_instructions(workbook(path, one=[["instruction"], ["#REF!"]]))


@pytest.mark.parametrize("limit", ["MAX_UNPACKED", "MAX_BYTES", "MAX_ROWS"])
@pytest.mark.parametrize("name", ["frame.xlsx", "frame.parquet"])
def test_a_compressed_file_is_limited_by_what_it_holds(tmp_path, monkeypatch, name, limit):
    EXPORTS[name](pd.DataFrame({"instruction": ["sit down"] * 2}), path := tmp_path / name)
    monkeypatch.setattr(binary, limit, 1)
    with pytest.raises(EmbodiflowError, match=" MB"):
        read_instructions(path)


@pytest.mark.parametrize("name", ["indexed.csv", "columns.json", "index.json", "frame.xlsx"])
def test_a_table_may_have_any_columns(tmp_path, name):
    rows = [{"Sound": "bark", "Animal": "dog"}, {"Sound": "purr", "Animal": "cat"}]
    EXPORTS[name](pd.DataFrame(rows), path := tmp_path / name)
    assert [row for _, row in read_rows(path)] == rows
    assert [row for _, row in read_rows(path, "animal")] == rows


@given(st.text(alphabet='ab,;" \r\n', max_size=30), st.sampled_from([None, "a"]))
def test_any_text_is_a_table_or_a_clear_error(text, header):
    try:
        places = [where for where, _ in rows_of_csv(text, header)]
    except EmbodiflowError:
        return
    assert len(set(places)) == len(places)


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


def test_a_stray_key_in_a_sentence_is_dropped():
    assert example_from({"instruction": "\bsit do\x7fwn", "goal": "SIT"}).instruction == "sit down"
