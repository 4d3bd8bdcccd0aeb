"""The generated wordings, and how labelled words become a mission."""

import random

import pytest

from embodiflow.encoder import missions
from embodiflow.errors import EmbodiflowError
from embodiflow.follower.reading import assemble, words_of
from embodiflow.follower.wordings import (
    WORDINGS,
    Embellisher,
    Writer,
    draw_mission,
    spelled,
    wordings,
)

SPLITS = ("train", "validation", "test")


def read(text):
    return assemble([label for _, label in text])


@pytest.mark.parametrize("split", SPLITS)
def test_a_wording_s_labels_give_its_mission_back(split):
    rng = random.Random(0)
    for _ in range(500):
        mission = draw_mission(rng)
        text = (Embellisher if split == "train" else Writer)(rng, split, 1).mission(mission)
        assert read(text) == (mission, "")
        if split != "train":
            assert words_of(spelled(text)) == [word for word, _ in text]


def test_what_is_no_mission_is_labelled_for_refusal():
    writer = Embellisher(random.Random(0), "train", 0.5)
    readings = [read(writer.no_mission()) for _ in range(1000)]
    reasons = {"no_command", "unknown_action", "unknown_object", "unclear"}
    assert {reading.refusal for reading in readings} == reasons


def test_held_out_wordings_train_neither_the_reader_nor_the_encoder():
    paths = [("near",)] + [
        (group, key)
        for group in ("verbs", "kinds", "colors", "locations", "links")
        for key in WORDINGS[group]
        if key != "anything"
    ]
    encoders = {
        form.replace("{}", "{a}")
        for forms in (*missions.VERBS.values(), *missions.SIDES.values())
        for form in forms
    }
    train, validation, test = ({e for p in paths for e in wordings(s, *p)} for s in SPLITS)
    assert not (train | encoders) & (validation | test)
    assert not validation & test


def test_a_text_of_any_length_is_read_whole_or_refused():
    assert words_of("Don’t  go,\nNOW") == ["don", "'", "t", "go", ",", "now"]
    assert "".join(words_of("x" * 250)) == "x" * 250
    with pytest.raises(EmbodiflowError, match="501 words"):
        words_of("go " * 501)
