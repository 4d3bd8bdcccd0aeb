"""The gate's decision, on worked cases and on simulated models."""

from dataclasses import replace

import pytest

from embodiflow.evidence import Evidence, Rival, compared, score
from embodiflow.kind import Result
from embodiflow.ops.release.decision import decide
from embodiflow.ops.release.ledger import Event, standing
from release.simulation import FAMILIES, RULES, World, decayed, promoted


def results(wrong, of=400):
    return [Result(f"{n:04}", 100 * (n not in wrong)) for n in range(of)]


def evidence(new, *old):
    return Evidence("accuracy", new, [], [Rival(1, "the champion", compared(new, o)) for o in old])


@pytest.mark.parametrize(
    ("found", "outcome", "reason"),
    [
        (evidence(results(range(40))), "passed", "90.0 clears the floor"),
        (evidence(results(range(160)), results(range(200))), "refused", "60.0 is under the floor"),
        (evidence(results(range(42)), results(range(40))), "passed", "is within the margin"),
        (evidence(results(range(48)), results(range(40))), "refused", "that the loss is slight"),
        (evidence(results(range(60)), results(range(40))), "refused", "reaches below the margin"),
        (evidence(results([], of=29), results([], of=29)), "waiting", "the gate needs 30"),
        (evidence(results([3]), results([3]), results([])), "passed", "is within the margin"),
        (evidence(results(range(9)), results(range(9)), results([])), "refused", "against 100.0"),
        (Evidence("accuracy", broken="no weights"), "refused", "no weights"),
    ],
)
def test_worked_cases(found, outcome, reason):
    assert (finding := decide(found, RULES)).outcome == outcome
    assert reason in finding.reason


@pytest.mark.parametrize(("failed", "outcome"), [(2, "passed"), (12, "refused")])
def test_a_clear_loss_in_a_further_score_is_refused(failed, outcome):
    def with_success(failed):
        scores = [{"task_success": 100 * (n >= failed)} for n in range(30)] + [{}] * 70
        return [replace(r, further=s) for r, s in zip(results([], of=100), scores, strict=True)]

    finding = decide(evidence(with_success(failed), with_success(0)), RULES)
    assert (finding.outcome, "task_success 60.0" in finding.reason) == (outcome, failed > 2)


def test_a_pinned_example_has_to_be_wholly_right():
    pinned = Result("lock up", 80, required=True)
    found = replace(evidence(results([])), trained=[pinned])
    assert decide(found, replace(RULES, margin=100)).outcome == "refused"
    assert decide(replace(found, trained=[replace(pinned, score=100)]), RULES).outcome == "passed"


def test_after_three_refusals_a_narrow_win_waits_and_a_clear_one_does_not():
    narrow, clear = (evidence(results(new), results(range(6))) for new in (range(6, 11), []))
    assert [decide(narrow, RULES, refusals).outcome for refusals in (2, 3)] == ["passed", "waiting"]
    assert decide(clear, RULES, 9).outcome == "passed"


@pytest.mark.parametrize("family", range(len(FAMILIES)))
def test_forgetting_any_one_family_is_refused(family):
    world = World(family)
    old = world.model()
    new = [replace(r, score=0) if r.slices["family"] == str(family) else r for r in old]
    assert decide(world.evidence(new, (1, old)), RULES).outcome == "refused"


@pytest.mark.parametrize("size", [5, 20, 30, 49, 100])
def test_ten_points_worse_is_all_but_never_promoted(size):
    assert promoted(-10, 200, size) <= 0.05


def test_five_worse_is_seldom_promoted_and_two_better_mostly_is():
    assert promoted(-5, 400) <= 0.10
    assert promoted(2, 400) >= 0.80


def test_a_month_of_decay_does_not_walk_the_champion_down():
    assert decayed(100) <= 0.02


def test_the_line_of_champions_drops_those_that_were_rolled_back():
    def line(champion, *moves):
        return standing([Event(*move, "someone", "") for move in moves], champion)

    three = [("promoted", 1, None), ("promoted", 2, 1), ("promoted", 3, 2)]
    assert line(2, *three, ("rolled back", 2, 3)) == [1, 2]
    assert line(1, *three, ("rolled back", 1, 3)) == [1]
    assert line(4, *three, ("rolled back", 2, 3), ("promoted", 4, 2)) == [1, 2, 4]
    assert line(7, *three) == [1, 2, 3, 7]  # The alias was moved in MLflow's own pages.


def test_examples_that_came_with_the_kind_are_not_evidence_enough():
    mixed = [replace(result, generic=n >= 3) for n, result in enumerate(results([]))]
    for found in (evidence(mixed), evidence(mixed, mixed)):
        assert decide(found, RULES).outcome == "waiting"
        assert decide(found, replace(RULES, min_examples=3)).outcome == "passed"


@pytest.mark.parametrize(
    ("each", "examples", "interval"), [(100, 3, (29.2, 100)), (0, 10, (0, 30.8))]
)
def test_a_few_equal_scores_leave_the_true_one_uncertain(each, examples, interval):
    """The ends are those of Clopper and Pearson's interval."""
    found = score([Result(str(place), each) for place in range(examples)])
    assert (found.low, found.high) == pytest.approx(interval, abs=0.05)
