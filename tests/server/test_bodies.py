"""A request's rows are read exactly, or refused."""

import json
from contextlib import suppress

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.server.reading import CSV, FORMS, JSON, MAX_ROWS, read_request

TEXT = {"inputs": {"text": "str"}, "optional": []}
NOTED = {"inputs": {"text": "str", "note": "str"}, "optional": ["note"]}
POINT = {"inputs": {"at": "list[int]", "size": "float"}, "optional": ["size"]}
A, B = {"text": "a"}, {"text": "b"}


def read(body, signature):
    """A dict is sent as JSON, and so is text that looks like it."""
    body = json.dumps(body) if isinstance(body, dict) else body
    body = body.encode() if isinstance(body, str) else body
    kind = JSON if body.removeprefix(b"\xef\xbb\xbf").startswith(b"{") else CSV
    return list(map(json.loads, read_request(body, kind, signature)))


def split(data, **frame):
    return {"dataframe_split": {"data": data, **frame}}


@pytest.mark.parametrize(
    ("body", "signature", "rows"),
    [
        ({"inputs": "a"}, TEXT, [A]),
        ({"instances": ["a", {" Text": "b", "id": 7}]}, TEXT, [A, B]),
        ({"inputs": {"TEXT": ["a", "b"], "note": ["", None]}}, NOTED, [A, B]),
        ({"inputs": {"text": "a", "note": ["x", "y"]}}, NOTED, [A | {"note": ["x", "y"]}]),
        ({"inputs": {"at": [1, 2.0]}}, POINT, [{"at": [1, 2]}]),
        ({"inputs": {"at": [[1], [2]]}}, POINT, [{"at": [1]}, {"at": [2]}]),
        ({"dataframe_records": [{"0": "a"}]}, TEXT, [A]),
        ({"dataframe_records": [A | {"note": float("nan")}]}, NOTED, [A]),
        (split([["a"], ["b"]], columns=[0], index=[9, 3]), TEXT, [A, B]),
        (split([["x", "a"]], columns=[1, 0]), NOTED, [A | {"note": "x"}]),
        (split([["a", "x"]]), NOTED, [A | {"note": "x"}]),
        (split(["ab"], columns=["text"]), TEXT, [{"text": "ab"}]),
        ('\ufeff{"inputs": ["a"]}', TEXT, [A]),
        ("\ufefftext\r\na\r\nb\r\n\r\n", TEXT, [A, B]),
        (",note,text\n0,,a\n\n1,,b\n", NOTED, [A, B]),
        ('text\n"a,\r\nb"\ntext\nNA\n', TEXT, [{"text": t} for t in ("a,\r\nb", "text", "NA")]),
        ('at,size\n"[1, 2]",0.5\n', POINT, [{"at": [1, 2], "size": 0.5}]),
    ],
)
def test_each_form_gives_its_rows(body, signature, rows):
    assert read(body, signature) == rows


@pytest.mark.parametrize(
    ("body", "signature", "cause"),
    [
        ("text\nopen the door,then sit\n", TEXT, "row 1 has 2 cells for 1"),
        ("text,note\na,x\nb\n", NOTED, "row 2 has 1 cells for 2"),
        ("text\na\n\nb\n", TEXT, "row 2 has 0 cells"),
        ('text\n"a\nb\n', TEXT, "cannot read"),
        ("text,Text\na,b\n", TEXT, "two columns called text"),
        ("sit down\nstand up\n", TEXT, "has to name its columns"),
        ("text\n", TEXT, "no rows"),
        ("", TEXT, "no rows"),
        ("text\ncafé\n".encode("latin-1"), TEXT, "UTF-8"),
        ("text\na\n".encode("utf-16"), TEXT, "UTF-8"),
        ('{"inputs": [{"text": "a", "text": "b"}]}', TEXT, "two keys called text"),
        ({"inputs": [{"Text": "a", "TEXT": "b"}]}, TEXT, "two columns called text"),
        (split([["a", "b"]], columns=["text", "text"]), TEXT, "two columns called text"),
        (split([[0, "a"]], columns=["text"]), TEXT, "2 cells for 1"),
        (split([[0, "a"]]), TEXT, "has to name its columns"),
        (split([["a"]], columns=["text"], index=[0, 1]), TEXT, "one label for each row"),
        (split(["ab"], columns=["text", "note"]), NOTED, "1 cells for 2"),
        ({"inputs": {"text": ["a", "b"], "note": "xy"}}, NOTED, "every column"),
        ({"inputs": {"text": ["a", "b"], "note": ["x"]}}, NOTED, "differ in length"),
        ({"inputs": ["a", float("nan")]}, TEXT, "row 2: it needs text"),
        ({"inputs": [A | {"note": {"x": 1}}]}, NOTED, "needs text in `note`"),
        ({"inputs": ["a", "\ud83d"]}, TEXT, "row 2: .* lone surrogate"),
        ({"inputs": [[1, float("nan")]]}, POINT, "needs list"),
        ({"inputs": [[True]]}, POINT, "needs list"),
        ('{"inputs": [{"at": [], "size": 1e999}]}', POINT, "needs float"),
        ({"inputs": ["a"], "instances": ["b"]}, TEXT, "one of"),
        pytest.param({"inputs": ["a"] * (MAX_ROWS + 1)}, TEXT, "too many rows", id="long"),
        pytest.param('{"inputs": ' + "[" * 10**5, TEXT, "cannot read", id="deep"),
    ],
)
def test_what_could_be_misread_is_refused(body, signature, cause):
    with pytest.raises(EmbodiflowError, match=cause):
        read(body, signature)


texts = st.text(st.sampled_from('a ,;"\\\r\n\t\u2028é灯😀'), min_size=1, max_size=8)


@given(st.lists(st.fixed_dictionaries({"text": texts, "note": texts}), min_size=1), st.booleans())
def test_what_pandas_writes_comes_back_unchanged(rows, index):
    frame = pandas.DataFrame(rows, range(len(rows), 0, -1), ["text", "note"])
    for body in (
        frame.to_csv(index=index, lineterminator="\r\n"),
        {"dataframe_split": frame.to_dict("split", index=index)},
        {"dataframe_split": frame.set_axis([0, 1], axis=1).to_dict("split")},
        {"dataframe_records": frame.to_dict("records")},
        {"inputs": frame.to_dict("list")},
    ):
        assert read(body, NOTED) == rows


keys = st.sampled_from(["text", "note", "at", "0", "data", "columns", "index"])
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | keys,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@given(values)
def test_any_json_is_either_read_or_refused_with_a_reason(value):
    for form in FORMS:
        with suppress(EmbodiflowError):
            assert all(isinstance(row["text"], str) for row in read({form: value}, NOTED))
        with suppress(EmbodiflowError):
            assert all(isinstance(row["at"], list) for row in read({form: value}, POINT))
