"""The study's folds and its baselines."""

from dataclasses import replace

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.baselines import logistic_regression, nearest_neighbour
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.schema import Example, Goal
from embodiflow.studies.goals.config import Endpoint
from embodiflow.studies.goals.folds import FOLDS, fold_of
from embodiflow.studies.goals.prompted import Prompter, endpoint_chat
from support import free_port, webhook

GOAL = Goal.parse("ON(lamp); SLEEP")
KNOWN = [Example("switch the lamp on", ("lamp",), GOAL), Example("sit", goal=Goal.parse("SIT"))]


@pytest.mark.parametrize("setting", ["seen", "unseen"])
def test_each_example_is_tested_once_and_never_beside_its_twin(examples, setting):
    named = [replace(e, family=f"task {n % 7}", id=str(n)) for n, e in enumerate(examples * 2)]
    folds = [fold_of(named, setting, fold) for fold in range(FOLDS)]
    assert sorted(e.id for _, test in folds for e in test) == sorted(e.id for e in named)
    for train, test in folds:
        assert not {e.instruction for e in train} & {e.instruction for e in test}
        assert bool({e.family for e in train} & {e.family for e in test}) == (setting == "seen")


def test_the_nearest_neighbour_lends_its_goal():
    assert nearest_neighbour(KNOWN, [Example("the lamp, please")]) == [GOAL]


def test_logistic_regression_gives_the_likeliest_goal_that_the_scene_allows():
    asked = [Example("the lamp"), Example("please sit"), Example("the lamp", ("sofa",))]
    assert logistic_regression(KNOWN, asked) == [GOAL, KNOWN[1].goal, KNOWN[1].goal]


def test_the_prompting_baselines_run_against_an_openai_compatible_server():
    reply = {"choices": [{"message": {"content": "OK, I'd say: ON(lamp) and SLEEP."}}]}
    asked = [Example("light it", ("lamp",))]
    with webhook(reply) as (url, received):
        prompter = Prompter(endpoint_chat(Endpoint(url, "big")), Vocabulary.of(KNOWN))
        assert prompter.zero_shot(asked) == [GOAL]
        assert prompter.few_shot(asked, [KNOWN]) == [GOAL]
        assert prompter.chain_of_thought(asked) == [GOAL]
        assert prompter.knowledge_graph(asked, [["lamp is HAS_SWITCH"]]) == [GOAL]
    assert [len(request["messages"]) for request in received] == [2, 6, 2, 4, 2]
    assert received[1]["messages"][4]["content"] == str(GOAL)  # The nearest example comes last.
    assert "HAS_SWITCH" in received[4]["messages"][1]["content"]
    with pytest.raises(EmbodiflowError, match="gave no chat completion"):
        endpoint_chat(Endpoint(f"http://127.0.0.1:{free_port()}", "big"))([[]], 1)
