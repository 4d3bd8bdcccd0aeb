"""What the interpreter knows besides its weights: its memory."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from embodiflow.goals.config import GREEDY
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.memory import Memory
from embodiflow.goals.model.similarity import TextIndex
from embodiflow.goals.schema import Atom, Example, Goal


def example(title, text, objects, goal=""):
    return Example(text, tuple(objects.split()), Goal.parse(goal), title)


KNOWN = [
    example("Dishes", "load the plates", "washer plate", "ON(washer); IN(plate, washer)"),
    example("Dishes", "load the cups", "washer cup", "ON(washer); IN(cup, washer)"),
    example("Nap", "lie on the sofa for a while", "sofa", "LYING(sofa); SLEEP"),
]


def test_neighbours_compose_a_goal_that_none_of_them_has():
    [found] = Memory(KNOWN, 32).recall([example("dishes", "load it", "washer cup plate pot")])
    both = Goal.parse("ON(washer); IN(cup, washer); IN(plate, washer)")
    assert (found.same_title, found.goals()[0]) == (True, both)
    assert found.support(both) == pytest.approx(found.trust)
    assert found.support(Goal([*both, Atom("IN", ("pot", "washer"))])) == found.support(both)
    assert found.support(Goal([*both, Atom("OPEN", ("washer",))])) < found.support(both)


def test_in_a_whole_scene_only_a_goal_that_is_possible_there_is_recalled():
    [found] = Memory(KNOWN, 2).recall([example("", "load the plates", "washer cup sofa lamp")])
    assert set(found.goals()) == {KNOWN[1].goal}


def test_nothing_like_it_is_not_trusted():
    near, far = Memory(KNOWN, 32).recall([Example("lie on the sofa a while"), Example("写一首诗")])
    assert near.trust > 0.8
    assert far.trust < 1e-3


def test_examples_with_no_goal_vote_for_doing_nothing():
    known = [*KNOWN, example("", "how was your day", "")]
    [found] = Memory(known, 32).recall([Example("how was your day then")])
    assert found.goals() == [Goal()]
    assert found.support(Goal()) > 0.8 > found.support(KNOWN[2].goal)


def test_a_saved_model_answers_from_memory_and_is_unsure_without_it(sft_config, tmp_path):
    model = GoalInterpreter.create(sft_config, KNOWN, seed=0)
    model.pooling = replace(GREEDY, unsure_below=0.05, title_weight=100)
    model.save(tmp_path)
    requests = [example("Nap", "have a rest", "sofa cup"), Example("写一首诗", ("sofa", "cup"))]
    known, strange = GoalInterpreter.load(tmp_path).answers(requests)
    assert (known.goal, known.unsure) == (KNOWN[2].goal, False)
    assert (strange.goal, json.loads(json.dumps(strange.to_json()))["unsure"]) == (Goal(), True)


@given(
    st.lists(st.text("abc é", min_size=1, max_size=12).filter(str.strip), min_size=2, max_size=6)
)
def test_similarities_are_those_of_scikit_learn(texts):
    asked, *known = [" ".join(word * 3 for word in text.split()) for text in texts]
    words = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit(known)
    wanted = (words.transform([asked]) @ words.transform(known).T).toarray()[0]
    assert TextIndex(known).similarities(asked) == pytest.approx(wanted)


def test_it_knows_what_is_asked_for_in_a_scene_and_not_elsewhere():
    room, goal = tuple(f"thing_{n}" for n in range(40)), Goal.parse("ON(thing_1)")
    known = [Example(text, room, goal) for text in ("start it", "switch it on")]
    scenes = (room, room[:-1], room[:9], ())
    same, nearly, other, none = Memory(known, 32).recall([Example("go", s) for s in scenes])
    assert same.habits == {goal: 2} and 1 < nearly.habits[goal] < 2
    assert not other.habits and not none.habits
