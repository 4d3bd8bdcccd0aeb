"""The gate, the champion's history, and registration, on a real registry."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
import torch
from safetensors.torch import load_file, save_file

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.measures import Measure
from embodiflow.ops import local, promotion
from embodiflow.ops.release import gate, moves
from embodiflow.ops.release.gate import Assessment, decide
from embodiflow.ops.release.versions import ConflictError, Event, Registry
from support import challenger, cli, cli_json, webhook

NAME = "action-prior"
RULES = {"floor": 70, "margin": 2, "confidence": 0.9}


def scores(wrong, of=400):
    return Assessment("accuracy", Measure.mean([100 * (n not in wrong) for n in range(of)]))


@pytest.mark.parametrize(
    ("new", "old", "passed", "reason"),
    [
        (scores(range(40)), None, True, "90.0 clears the floor"),
        (scores(range(160)), scores(range(200)), False, "60.0 is under the floor"),
        (scores(range(42)), scores(range(40)), True, "is within the margin"),
        (scores(range(60)), scores(range(40)), False, "reaches below the margin"),
        (
            scores([0, 1], of=20),
            scores([2, 3], of=20),
            False,
            "reaches below",
        ),  # Equal, but unsure.
        (Assessment("f1", Measure.mean([float("nan")])), None, False, "nan is under"),
        (Assessment(broken="no weights"), None, False, "no weights"),
    ],
)
def test_the_gate_s_rule(new, old, passed, reason):
    verdict = decide(new, old, RULES)
    assert verdict[0] == passed
    assert reason in verdict[1]


def scaled(factor):
    return lambda head: save_file(
        {key: value * factor for key, value in load_file(head).items()}, head
    )


def champion(workspace):
    return Registry(workspace).aliases(NAME)["champion"]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [(scaled(torch.nan), "gives NaN"), (lambda head: head.write_bytes(b"cut"), "SafetensorError")],
)
def test_a_broken_model_never_becomes_champion(trained, damage, reason):
    number = challenger(trained, damage)
    moves.review(trained, NAME)
    assert reason in gate.Verdict.of(Registry(trained).resolve(f"{NAME}@challenger")).reason
    with pytest.raises(EmbodiflowError, match=reason):
        promotion.promote(NAME, number, force=True, workspace=trained)
    assert champion(trained) == 1


def test_a_worse_model_is_turned_down_once_and_only_force_promotes_it(trained):
    number = challenger(
        trained, scaled(-1), lambda text: text.replace('"margin": 100', '"margin": 1')
    )
    moves.review(trained, NAME)
    assert champion(trained) == 1
    assert gate.waiting(Registry(trained), NAME) is None
    with pytest.raises(EmbodiflowError, match=r"reaches below the margin of 1.*--force"):
        promotion.promote(NAME, number, workspace=trained)
    cli(trained.root, "promote", NAME, number, "--force", "--reason", "a trial")
    assert champion(trained) == number


def test_a_rollback_is_recorded_and_no_later_run_undoes_it(trained, monkeypatch):
    with webhook() as (url, received):
        monkeypatch.setenv("EMBODIFLOW_WEBHOOK", url)
        challenger(trained)
        moves.review(trained, NAME)
        assert Registry(trained).aliases(NAME) == {"champion": 2}
        cli(trained.root, "rollback", NAME, "--reason", "it walks into walls")
    assert [(event["event"], event["version"]) for event in received] == [
        ("promoted", 2),
        ("rolled back", 1),
    ]

    Registry(trained).client.set_registered_model_alias(NAME, "challenger", "2")
    local.run(workspace=trained)
    moves.review(trained, NAME)
    assert champion(trained) == 1
    *_, promoted, undone = cli_json(trained.root, "history", NAME)
    assert (promoted["by"], promoted["previous"]) == ("gate", 1)
    assert "interval" in promoted["reason"]
    assert (undone["action"], undone["reason"]) == ("rolled back", "it walks into walls")
    with pytest.raises(EmbodiflowError, match="no earlier champion"):
        promotion.rollback(NAME, workspace=trained)


def test_deleting_every_run_in_mlflow_loses_no_history_and_blocks_no_move(trained):
    registry, number = Registry(trained), challenger(trained)
    for run in registry.client.search_runs([registry.experiment]):
        registry.client.delete_run(run.info.run_id)
    promotion.promote(NAME, number, force=True, workspace=trained)
    assert [event.version for event in registry.history(NAME)] == [1, number]
    assert champion(trained) == number


def test_of_several_promotions_at_once_exactly_one_wins(trained):
    numbers = [challenger(trained) for _ in range(4)]
    barrier = Barrier(len(numbers))

    def race(number):
        history, previous = (registry := Registry(trained)).state(NAME)
        barrier.wait()
        with suppress(ConflictError):
            registry.move(NAME, history, Event("promoted", number, previous, "someone", ""))
            return number

    with ThreadPoolExecutor(len(numbers)) as pool:
        [winner] = filter(None, pool.map(race, numbers))
    assert [event.version for event in promotion.history(NAME, trained)] == [1, winner]
    assert champion(trained) == winner


def test_a_verdict_against_a_former_champion_promotes_nothing(trained):
    registry, (second, third) = Registry(trained), (challenger(trained), challenger(trained))
    gate.Verdict(True, "fine", {}, champion=1).record(registry, registry.resolve(f"{NAME}/{third}"))
    registry.move(NAME, registry.history(NAME), Event("promoted", second, 1, "someone", ""))
    with pytest.raises(ConflictError):
        moves.accept(registry, NAME, third, "someone else")
    assert champion(trained) == second


def test_a_move_that_was_cut_short_is_finished_by_the_next_reader(trained, monkeypatch):
    registry, number = Registry(trained), challenger(trained)
    monkeypatch.setattr(registry, "state", lambda name: None)
    registry.move(NAME, registry.history(NAME), Event("promoted", number, 1, "someone", ""))
    assert champion(trained) == 1
    assert gate.waiting(Registry(trained), NAME) is None
    assert champion(trained) == number
