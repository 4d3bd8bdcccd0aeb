"""Logged requests become examples, from the keyboard of a real browser."""

import json
import sqlite3
from contextlib import closing
from functools import partial

import numpy as np
import pytest
import requests
from selenium.webdriver.common.keys import Keys

from browsing import chromium, page_text, press_keys
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.kind import NAME
from embodiflow.goals.schema import Answer, Candidate, Goal, Reason
from embodiflow.ops import inference
from embodiflow.ops.examples import list_examples
from embodiflow.ops.review import review
from embodiflow.ops.reviewing.desk import Desk
from embodiflow.ops.reviewing.log import Log
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.request_log import DAY, FILE, RequestLog
from embodiflow.ops.workspace import init
from support import start

MARKUP = '<img src=x onerror="document.title=1"></script> {{ 7*7 }} fern'
# Each instruction, why it was declined, and its candidates.
LOGGED = [
    ("lamp on", None, {"ON(lamp)": 0.99}),
    ("take the cup", None, {"ON(cup, lamp)": 0.6, "HOLDS_RH(character, cup)": 0.3}),
    ("Lamp on!", None, {"ON(lamp)": 0.98}),
    ("how are you", Reason.NO_COMMAND, {"NONE": 0.9, "ON(radio)": 0.05}),
    (MARKUP, Reason.LOW_CONFIDENCE, {"ON(fern)": 0.2}),
    ("light, please", None, {"OFF(lamp)": 0.7}),
]


@pytest.fixture
def workspace(tmp_path):
    workspace = init(tmp_path / "workspace", "smoke")
    with closing(RequestLog(workspace.home, NAME, 9, Metrics())) as log:
        for text, reason, goals in LOGGED:
            row = json.dumps({"instruction": text, "objects": "cup, lamp, fern"}).encode()
            candidates = [Candidate(Goal.parse(goal), p) for goal, p in goals.items()]
            job = Job([row], workspace.home)
            job.add(Answer(candidates, bool(reason), reason).to_json())
            log.keep(job, 3)
    return workspace


@pytest.fixture
def desk(workspace, monkeypatch):
    def embed(texts, workspace):
        meanings = ["lamp" if text[0] in "lL" else text for text in texts]
        return np.eye(len(texts))[list(map(meanings.index, meanings))]

    monkeypatch.setattr(inference, "embed", embed)
    return Desk(workspace, Log(workspace.home / FILE, NAME))


def test_doubtful_requests_are_first_and_near_duplicates_together(desk):
    groups = [[request.asked.instruction for request in group] for group in desk.waiting()]
    assert groups == [[MARKUP], ["how are you"], ["take the cup"], ["light, please", "Lamp on!"]]


def test_days_count_what_has_not_expired(desk):
    with closing(sqlite3.connect(desk.log.path)) as database, database:
        database.execute(f"UPDATE answers SET time = time - {DAY} WHERE id > 3")
        database.execute("UPDATE answers SET expires = 0 WHERE id = 6")
    assert [day[1:] for day in desk.log.days()] == [(2, 2), (3, 0)]
    with pytest.raises(EmbodiflowError, match="no longer in the log"):
        desk.decide(6, "ON(lamp)", pin=False)


def test_a_decision_never_replaces_an_example(desk):
    kept = desk.decide(1, "ON(lamp)", pin=False)
    with pytest.raises(EmbodiflowError, match="already has an example"):
        desk.decide(3, "OFF(lamp)", pin=False)
    desk.undo(3)
    assert list_examples(desk.workspace) == [kept]
    assert sum(map(len, desk.waiting())) == 4


def test_without_a_log_it_says_how_to_get_one(workspace):
    with pytest.raises(EmbodiflowError, match="serve other --log"):
        review("other", 0, workspace)


@pytest.fixture
def browser():
    with chromium() as chrome:
        yield chrome


def test_a_person_reviews_from_the_keyboard(workspace, browser):
    press, text = partial(press_keys, browser), partial(page_text, browser)
    with start(workspace.root, "review", "--port", "0") as server:
        try:
            url = server.stdout.readline().split()[-1]
            for stranger in (url.partition("?")[0], url + "x"):
                assert requests.get(stranger).status_code == 401
                assert (
                    requests.post(stranger, json={"number": 1, "goal": "NONE"}).status_code == 401
                )
            browser.get(url)
            assert MARKUP in text()
            assert "33%" in text()
            assert not browser.find_elements("tag name", "img")

            press("t", "the fern is wet", Keys.ENTER)
            assert "not saved: 'the fern is wet' is not a goal" in text()
            press("t", Keys.END, Keys.BACKSPACE * 15, "WET(fern)", Keys.ENTER)
            press("n", "a", "u")
            press("p", "1", "t", "ON(lamp)", Keys.ENTER, "r")
            press("k", "k", "u", "1")  # The selection moves on to a request that is decided.
            press("u", "1")
            assert "saved: HOLDS_RH(character, cup) (train, pinned)" in text()
            browser.refresh()
            assert "Every logged request has an example" in text()
        finally:
            server.terminate()

    examples = list_examples(workspace)
    assert [(e.instruction, str(e.goal), e.corrected, e.pinned) for e in examples] == [
        (MARKUP, "WET(fern)", True, False),
        ("how are you", "NONE", False, False),
        ("light, please", "ON(lamp)", True, False),
        ("Lamp on!", "ON(lamp)", False, False),
        ("take the cup", "HOLDS_RH(character, cup)", True, True),
    ]
    assert {(e.column("origin"), e.column("answered_by")) for e in examples} == {
        ("review", f"{NAME}/3")
    }
