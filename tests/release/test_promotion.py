"""Who may move the champion, on a real registry."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.ops import promotion, registry
from embodiflow.ops.evaluation import evaluate
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.release import gate, moves, requests, upstream
from embodiflow.ops.release.ledger import ConflictError, Event
from support import cli, cli_json, webhook
from toy import Toy

WORSE = list(range(0, 100, 7))


def test_a_worse_model_is_refused_once_and_only_force_promotes_it(toy):
    assert toy.train(wrong=WORSE) == 2
    assert (toy.champion(), gate.challenger(toy.registry, "toy")) == (1, None)
    with pytest.raises(EmbodiflowError, match=r"reaches below the margin of 5.*--force"):
        promotion.promote("toy", 2, workspace=toy.workspace)
    cli(toy.root, "promote", "toy", 2, "--force", "--reason", "a <b>trial</b>")
    assert toy.champion() == 2
    assert r": a \<b\>trial" in toy.registry.resolve("toy").description
    assert "Promoted by the gate" in toy.registry.resolve("toy/1").description


def test_a_broken_model_never_becomes_champion(toy):
    toy.data("validation", [1, -1])
    toy.train(seed=1)
    assert "it does not work: a number is negative" in toy.verdict(2).reason
    with pytest.raises(EmbodiflowError, match="a number is negative"):
        promotion.promote("toy", 2, force=True, workspace=toy.workspace)
    assert toy.champion() == 1


def test_small_losses_do_not_add_up(toy):
    toy.data("validation", range(1000))
    for errors in (8, 16):
        toy.train(wrong=list(range(errors)))
    assert toy.champion() == 2
    assert "the best past champion (version 1)" in toy.verdict(3).reason


def test_looser_rules_wait_for_a_recorded_decision(toy, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", toy.workspace.tracking_uri)
    other = Toy.create(tmp_path / "another team")
    other.edit(gate={"models": {"toy": {"floor": 0, "margin": 100}}})
    other.train(wrong=WORSE)
    assert toy.champion() == 1
    assert "embodiflow rules toy --adopt" in capsys.readouterr().out

    assert cli_json(other.root, "rules", "toy", "--adopt", "--reason", "a demo")["margin"] == 100
    moves.review(other.registry, "toy")
    assert toy.champion() == 2
    [decision] = (e for e in promotion.history("toy", toy.workspace) if e.action == "changed rules")
    assert decision.reason == "floor 50 to 0, margin 5 to 100: a demo"


def test_an_experiment_neither_replaces_the_champion_nor_hides_a_challenger(toy):
    toy.edit(gate={"approval": True})
    assert toy.train(seed=1) == 2
    assert toy.train(settings=["toy.seed=2", "gate.approval=false"]) == 3
    statuses = [each.status for each in registry.models(toy.workspace)]
    assert statuses == ["in service", "awaits approval", "experiment"]
    promotion.promote("toy", 3, workspace=toy.workspace)
    assert toy.champion() == 3


def test_only_examples_that_trained_neither_side_count(toy):
    toy.edit(gate={"min_examples": 5})
    toy.data("train", range(50))
    toy.data("validation", [*range(48, 52), *range(1000, 1010)])
    toy.train(seed=1)
    assert toy.verdict(2).waits
    assert "2 validation examples trained neither it nor the champion" in toy.verdict(2).reason


def test_a_forgotten_slice_is_seen_though_validation_has_none_of_it(toy):
    toy.data("train", range(1000, 1040))
    toy.data("validation", [number for number in range(100) if number % 10 != 3])
    toy.train(wrong=list(range(3, 1040, 10)))
    assert "on family '<b>3' it scores 0.0 against 100.0" in toy.verdict(2).reason
    assert toy.champion() == 1


def test_another_task_or_another_measure_waits_for_a_person(toy):
    toy.data("validation", range(0, 100, 2))
    toy.train(seed=1)
    assert "the task changes from numbers to evens" in toy.verdict(2).reason
    toy.data("validation", range(100))
    kind = toy.root / "parity.py"
    kind.write_text(kind.read_text().replace("100 * right", "100"))
    toy.train(wrong=WORSE)
    assert "the code that measures them differs" in toy.verdict(3).reason
    assert toy.champion() == 1
    _, second = evaluate(toy.root / "data/train.txt", ["toy/1", "toy/3"], workspace=toy.workspace)
    assert (second.unlike, second.against_first) == ("the code that measures them differs", None)


def test_a_rollback_needs_only_the_registry_and_nothing_undoes_it(toy, monkeypatch):
    with webhook() as (url, received):
        monkeypatch.setenv("EMBODIFLOW_WEBHOOK", url)
        toy.train(seed=1)
        shutil.rmtree(toy.root / ".dvc/cache")
        cli(toy.root, "rollback", "toy", "--reason", "it walks into walls")
    assert [(e["event"], e["version"]) for e in received] == [("promoted", 2), ("rolled back", 1)]
    monkeypatch.delenv("EMBODIFLOW_WEBHOOK")
    toy.registry.client.delete_model_version("toy", "2")
    assert (toy.train(seed=1), toy.champion()) == (3, 1)
    *_, promoted, undone = cli_json(toy.root, "history", "toy")
    assert (promoted["by"], promoted["previous"]) == ("gate", 1)
    assert (undone["action"], undone["reason"]) == ("rolled back", "it walks into walls")
    with pytest.raises(EmbodiflowError, match="no earlier champion"):
        promotion.rollback("toy", workspace=toy.workspace)


def test_a_rollback_holds_against_the_same_code_and_against_new_settings(toy):
    kind, script = toy.root / "parity.py", toy.root / "train.py"
    kind.write_text(kind.read_text().replace("is negative", "is below zero"))
    assert (toy.train(), toy.champion()) == (2, 2)
    promotion.rollback("toy", workspace=toy.workspace)
    assert (toy.train(), toy.champion()) == (2, 1)

    assert (toy.train(seed=1), toy.champion()) == (3, 3)
    promotion.rollback("toy", workspace=toy.workspace)
    script.write_text(script.read_text() + '(folder / "embodiflow.json").write_text("{}")')
    assert (toy.train(), toy.champion()) == (4, 1)


def test_a_fault_in_params_yaml_is_named_by_its_line(toy):
    with (toy.root / "params.yaml").open("a") as file:
        file.write("seed: 1\n")
    with pytest.raises(EmbodiflowError, match=r'line \d+: found duplicate key "seed"'):
        read_graph(toy.root)


def test_a_model_follows_the_one_that_it_is_built_on(toy):
    toy.train("echo")
    toy.train(wrong=WORSE)
    assert not upstream.is_behind(toy.registry, "echo", ["toy"])
    assert (toy.train("echo"), toy.champion("echo")) == (2, 1)
    with pytest.raises(EmbodiflowError, match="built on toy/2, which was refused"):
        promotion.promote("echo", 2, force=True, workspace=toy.workspace)
    for _ in range(2):
        promotion.promote("toy", 2, force=True, workspace=toy.workspace)
        assert toy.champion("echo") == 2
        promotion.rollback("toy", workspace=toy.workspace)
        assert toy.champion("echo") == 1
    toy.train(wrong=[], seed=1)
    assert upstream.is_behind(toy.registry, "echo", ["toy"])


def test_a_request_shows_the_evidence_and_follows_the_registry(toy):
    def ask():
        return requests.request(toy.registry, moves.review(toy.registry, "toy"))

    def answer(request, approved):
        moves.answer(
            toy.registry, "toy", request["version"], request["evidence"], approved, "me", ""
        )

    toy.edit(gate={"approval": True})
    toy.data("validation", range(400))
    toy.train(wrong=[13])
    first = ask()
    for shown in (
        "99.8",
        "100.0",
        r"family: \<b\>3",
        "broken: 1 of 410",
        "| 13 | odd",
        "toy.wrong",
    ):
        assert shown in first["text"]
    toy.train(wrong=[14])
    with pytest.raises(ConflictError, match="out of date"):
        answer(first, True)
    answer(second := ask(), True)
    with pytest.raises(ConflictError, match="out of date"):
        answer(second, False)
    assert (toy.champion(), toy.verdict(3).passed) == (3, True)

    toy.train(wrong=[])  # The first version's weights, which were replaced and stay so.
    toy.train(seed=1)
    answer(ask(), False)
    toy.data("validation", range(300))
    assert (toy.train(seed=1), gate.challenger(toy.registry, "toy")) == (4, None)


def test_of_several_moves_at_once_exactly_one_wins(toy):
    toy.train(seed=1, review=False)
    barrier = Barrier(4)

    def race(racer):
        state = (own := toy.registry).state("toy")
        barrier.wait()
        with suppress(ConflictError):
            own.move(state, Event("promoted", 2, 1, str(racer), ""))
            return str(racer)

    with ThreadPoolExecutor(4) as pool:
        [winner] = filter(None, pool.map(race, range(4)))
    assert [event.by for event in promotion.history("toy", toy.workspace)] == ["gate", winner]


def test_a_move_that_was_cut_short_is_finished_by_the_next_reader(toy):
    toy.train(seed=1, review=False)
    toy.registry.state("toy").ledger.add_move(Event("promoted", 2, 1, "someone", ""))
    assert toy.registry.aliases("toy")["champion"] == 1
    assert gate.challenger(toy.registry, "toy") is None
    assert toy.registry.aliases("toy") == {"champion": 2}
