"""The shortlist, calibrated confidence, and the reasons for which an answer has no goal."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.goals.config import GREEDY
from embodiflow.goals.data.practice.thesaurus import other_names, word_counts
from embodiflow.goals.kind import GoalKind
from embodiflow.goals.model.calibration import Calibration, Evidence, Features
from embodiflow.goals.model.interpreter import GoalInterpreter, make_lexicon
from embodiflow.goals.model.shortlist import MOST, phrases, shortlist
from embodiflow.goals.model.spelling import mended
from embodiflow.goals.model.training import train_sft
from embodiflow.goals.schema import Answer, Candidate, Example, Goal, Reason, name, save_examples
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job

ON, OFF, ELSEWHERE = map(Goal.parse, ("ON(lamp)", "OFF(lamp)", "ON(radio)"))
ROOM = Example("switch it", ("lamp", "sofa"))


@pytest.fixture(scope="module")
def lexicon():
    return make_lexicon(Backbone("random:tiny-bert"), other_names(), word_counts())


@pytest.fixture(scope="module")
def model(sft_config, lexicon):
    lesson = replace(ROOM, goal=ELSEWHERE)
    return GoalInterpreter.create(sft_config, [], 0, [lesson], lexicon)


def pool(**chances):
    goals = {"on": ON, "off": OFF, "absent": ELSEWHERE, "nothing": Goal()}
    features = [
        Features(math.log(chance), empty=key == "nothing", absent=key == "absent")
        for key, chance in chances.items()
    ]
    return Evidence([goals[key] for key in chances], features)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("put the mugs on the side table", ["mug_2", "side_table"]),
        ("turn off the telly by the couch", ["television", "sofa"]),
        ("is the toilet paper on a table?", ["toiletpaper", "side_table"]),
        ("start the coffee machine", ["coffe_maker"]),
        ("dim the kitchen lamp", ["kitchenlight"]),
        ("打开台灯", ["台灯"]),
        ("включи лампу", ["лампа"]),
        ("पानी लाओ", ["पानी"]),
        ("put the boxes on pc 5", ["box", "pc_5"]),
        ("get the cereal, not the bread", ["cereal_box"]),
        ("open valve 1.2", ["valve_1.2"]),
    ],
)
def test_the_shortlist_finds_what_is_mentioned_in_any_clutter(lexicon, text, wanted):
    things = "sofa television side_table mug_2 toilet toiletpaper coffe_maker kitchenlight 台灯"
    scene = [f"thing_{n}" for n in range(380)] + things.split()
    scene += "лампа पानी पेन box pc_1 pc_2 pc_3 pc_5 valve_1 valve_12 valve_1.2".split()
    scene += ["cereal_box", "bread_box"]
    assert [each for each, named in shortlist(text, scene, lexicon).items() if named] == wanted


@given(st.text(max_size=60))
def test_any_text_gives_phrases_that_are_names_and_a_short_list(lexicon, text):
    assert all(name(phrase) for phrase in phrases(text).values())
    scene = [f"{letter}_{n}" for letter in "ab" for n in range(20)]
    assert len(found := shortlist(text, scene, lexicon)) <= MOST
    assert set(found) <= set(scene)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("trun off teh televsion", "turn off the television"),
        ("turnon the zamboin!", "turn on the zamboni!"),
        ("start the dehumidifier", "start the dehumidifier"),
        ("don't opne it, öffne es", "don't open it, öffne es"),
        ("fetch pipette 1", "fetch pipette 1"),
        ("lyse the sample", "lyse the sample"),
    ],
)
def test_typos_are_mended_and_known_words_are_left(lexicon, typed, read):
    scene = ("television", "trunk", "zamboni", "humidifier", "pipette1", "pipette3")
    assert mended(typed, scene, lexicon, familiar={"lyse", "sample"}) == read


def test_atoms_are_written_in_the_order_of_mention(model):
    example = Example("shut the window and the door", ("door", "window"))
    goal = Goal.parse("CLOSED(door); CLOSED(window); SLEEP")
    written = model.codec.tokenizer.decode(model.codec.answer(goal, example)[:-1])
    assert written == " window closed; door closed; sleep"


@pytest.mark.parametrize(
    ("said", "meant", "readings"),
    [
        ("ON(mug, couch)", "ON(blue_cup, sofa)", 1),
        ("CLEAN(wooden_table)", "CLEAN(coffee_table)", 2),
        ("CLEAN(red_cup); ON(radio)", "CLEAN(red_cup); ON(radio)", 1),
        ("CLEAN(new_pen)", "CLEAN(new_pen)", 1),
        ("CLEAN(toilet_paper)", "CLEAN(toilet_paper)", 1),
        ("ON(couch, sofa)", "ON(couch, sofa)", 1),
    ],
)
def test_an_object_under_another_name_is_not_absent(model, said, meant, readings):
    example = Example(
        "do it", ("blue_cup", "sofa", "side_table", "coffee_table", "paper", "old-pen")
    )
    assert model.codec.grounded(Goal.parse(said), example) == (Goal.parse(meant), readings)


def test_a_saved_model_keeps_its_shortlist_and_calibration(model, tmp_path):
    replace(model, calibration=Calibration([1] + [0] * 10, [0.9])).save(tmp_path)
    loaded, example = GoalInterpreter.load(tmp_path), Example("the telly", ("television", "cup"))
    assert loaded.codec.prompt(example) == model.codec.prompt(example)
    assert loaded.codec.listed(example)["television"]
    assert loaded.calibration == Calibration([1] + [0] * 10, [0.9])


@pytest.mark.parametrize(
    ("chances", "goal", "reason", "missing"),
    [
        ({"off": 0.02, "on": 0.97}, ON, None, None),
        ({"on": 0.5, "off": 0.49}, Goal(), "low_confidence", []),
        ({"on": 0.1, "nothing": 0.89}, Goal(), "no_command", []),
        ({"on": 0.4, "absent": 0.35, "nothing": 0.24}, Goal(), "absent_object", ["radio"]),
    ],
)
def test_an_answer_says_why_it_has_no_goal(model, chances, goal, reason, missing):
    model = replace(model, pooling=replace(GREEDY, precision=0.8))
    reply = model.decide(ROOM, pool(**chances)).to_json()
    assert Goal.from_json(reply) == goal
    assert (reply.get("reason"), reply.get("missing")) == (reason, missing)
    assert reply["unsure"] == bool(reason)
    assert type(reply.get("reason", "")) is str
    order = [reply["confidence"], *(each["confidence"] for each in reply["alternatives"])]
    assert order == sorted(order, reverse=True)
    assert ELSEWHERE not in map(Goal.from_json, reply["alternatives"])


def test_the_gate_counts_a_right_refusal_and_reads_replies_that_have_no_reason(tmp_path):
    class Earlier:
        def predict(self, rows):
            return [Answer([Candidate(ON, 0.1)], unsure=True).to_json()] * len(rows)

    save_examples(path := tmp_path / "data.jsonl", [Example("hello"), replace(ROOM, goal=ON)])
    results = GoalKind.measure(Earlier(), path)
    assert [(result.score, result.weight) for result in results] == [(100, 2), (0, 1)]


def test_an_overconfident_model_is_brought_to_how_often_it_is_right():
    rng, sure = random.Random(0), pool(on=0.99, off=0.005)
    references = rng.choices([ON, OFF, Goal()], [70, 20, 10], k=1000)
    found = dict(Calibration.fit([sure] * 1000, references).ranked(sure))
    assert (found[ON], found[OFF]) == pytest.approx((0.7, 0.2), abs=0.04)
    assert Calibration.fit([], []).weights == pytest.approx(Calibration().weights)


def test_more_precision_needs_more_confidence():
    calibration = Calibration(confidences=np.linspace(1, 0.2, 81).tolist())
    # The answers from t up have a mean confidence of (1 + t) / 2.
    wanted = {0.6: 0.2, 0.8: 0.6, 0.95: 0.9, 1: 1}
    found = {precision: calibration.threshold(precision) for precision in wanted}
    assert found == pytest.approx(wanted, abs=0.011)
    assert calibration.threshold(0) == 0
    assert Calibration().threshold(0.9) == 0.9


def test_doubt_about_a_detail_is_answered_and_doubt_between_opposites_is_not():
    calibration, fuller = Calibration(confidences=[1] * 9 + [0.3]), Goal([*ON, *ELSEWHERE])
    assert calibration.is_sure([Candidate(ON, 0.45), Candidate(fuller, 0.4)], 0.85)
    assert not calibration.is_sure([Candidate(ON, 0.45), Candidate(OFF, 0.4)], 0.85)


def test_a_correction_is_answered_as_it_was_given(model):
    corrected = replace(ROOM, goal=OFF, corrected=True)
    taught = replace(model.taking_on([corrected]), pooling=replace(GREEDY, recall_weight=0.3))
    [answer] = taught.answers([replace(ROOM, instruction="Switch it!")])
    assert (answer.goal, round(answer.confidence, 2)) == (OFF, 1)


def test_examples_teach_it_to_do_nothing_and_to_name_what_is_absent(sft_config, lexicon, fp32):
    scene = ("lamp", "sofa")
    asked = [Example("lamp on", scene, ON), Example("hello there", scene)]
    absent = Example("start the radio", scene, ELSEWHERE)
    model = GoalInterpreter.create(sft_config, asked, 0, [absent], lexicon)
    config = replace(sft_config, epochs=60, partial_views=0, renamed=0, practice=1)
    train_sft(model, asked, config, Job(quiet=True), [absent])
    found = [(a.goal, a.reason, a.missing) for a in model.answers([*asked, absent])]
    assert found == [
        (ON, None, ()),
        (Goal(), Reason.NO_COMMAND, ()),
        (Goal(), Reason.ABSENT_OBJECT, ("radio",)),
    ]


def test_the_paper_s_score_can_rank_alone():
    short, long = Features(total=-1, mean=-0.5), Features(total=-2, mean=-0.2)
    both = Evidence([ON, OFF], [short, long])
    for score_only, best in ((False, ON), (True, OFF)):
        assert Calibration.fit([both] * 50, [ON] * 50, score_only).ranked(both)[0].goal == best
