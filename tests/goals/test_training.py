"""SFT and CORE on a tiny model, and decoding under the grammar."""

import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.goals.config import GREEDY, CoreConfig
from embodiflow.goals.model.codec import read_answer
from embodiflow.goals.model.grammar import NOTHING, Grammar, Place, Vocabulary
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import (
    core_loss,
    doubtful,
    scouted_pools,
    train_core,
    train_sft,
)
from embodiflow.goals.schema import Atom, Example, Goal
from embodiflow.learning import backbones
from embodiflow.learning.job import Job
from embodiflow.lm.scoring import score

CORE = CoreConfig(
    epochs=10,
    batch_size=8,
    learning_rate=0.01,
    partial_views=0,
    practice=0,
    balance=0,
    processes=1,
    gradient_checkpointing=False,
    sft_weight=2,
    rank_weight=3,
    margin=0.5,
    edge_weight=0.25,
    perturbed=0,
)


@pytest.fixture
def model(sft_config, examples, fp32):
    return GoalInterpreter.create(sft_config, examples, seed=0)


def test_the_sft_loss_is_each_example_s_mean_over_its_answer(model, sft_config, examples):
    expected, base = [], backbones.load(sft_config.backbone, causal=True)[0]
    for example in examples[:8]:
        prompt, [answer] = model.question(example, [example.goal])
        labels = torch.tensor([[-100] * len(prompt) + list(answer)])
        expected.append(base(torch.tensor([prompt + answer]), labels=labels).loss.item())
    config = replace(sft_config, epochs=1, partial_views=0, renamed=0, balance=0)
    train_sft(model, examples[:8], config, job := Job(quiet=True))
    assert job.curves[0]["loss"] == pytest.approx(sum(expected) / 8, rel=1e-5)


def test_the_core_loss_by_hand():
    scores, utilities = torch.tensor([-1.0, -0.9, -2.0, -0.1]), [0.25, 1.25, 0.75, 1.25]
    # The second is the positive. The first misses its margin by 0.4, the third clears its own,
    # and the fourth is no worse, so it is no negative.
    loss = core_loss(torch.tensor(-0.7), scores, utilities, CORE)
    assert loss.item() == pytest.approx(2 * 0.7 + 3 * (0.4 + 0) / 2)
    assert core_loss(torch.tensor(-0.7), scores[:1], [1.0], CORE).item() == pytest.approx(1.4)


def test_sft_learns_and_moves_only_the_adapter(model, sft_config, examples):
    frozen = [layer.qkv.base.weight.clone() for layer in model.network.layers]
    before = {key: weight.clone() for key, weight in model.network.adapter_weights().items()}
    train_sft(model, examples, replace(sft_config, epochs=6), job := Job(quiet=True))
    assert job.curves[-1]["loss"] < 0.7 * job.curves[0]["loss"]
    assert all("lora_" in name for name, _ in model.network.named_parameters())
    assert not any(torch.equal(before[k], w) for k, w in model.network.adapter_weights().items())
    assert all(map(torch.equal, frozen, (layer.qkv.base.weight for layer in model.network.layers)))


def test_ranking_alone_teaches_the_direction_of_an_edge(model, examples):
    some = examples[:8]
    pools = [[Goal(Atom(a.predicate, a.objects[::-1]) for a in e.goal), e.goal] for e in some]
    assert [answer.goal for answer in model.rank(some, pools)] != [example.goal for example in some]
    config = replace(CORE, epochs=30, sft_weight=0)
    train_core(model, list(zip(some, pools, strict=True)), config, Job(quiet=True))
    assert [answer.goal for answer in model.rank(some, pools)] == [example.goal for example in some]


def test_practice_and_partial_views_add_to_an_example_s_own_loss(sft_config, examples, fp32):
    def first_loss(commands=(), **changes):
        plain = {"epochs": 1, "partial_views": 0, "renamed": 0, "balance": 0}
        model = GoalInterpreter.create(sft_config, examples, seed=0)
        config, job = replace(sft_config, **plain | changes), Job(quiet=True)
        train_sft(model, examples[:1], config, job, commands)
        return job.curves[0]["loss"]

    assert first_loss(examples[:1], practice=1) == pytest.approx(2 * first_loss(), rel=1e-4)
    assert first_loss(partial_views=1) > 1.5 * first_loss()


def test_the_budget_caps_what_sft_draws(model, sft_config, examples):
    train_sft(model, examples, replace(sft_config, epochs=50, budget=24), job := Job(quiet=True))
    assert len(job.curves) == 24 / sft_config.batch_size


def test_sft_stops_once_it_has_learned_its_examples(model, sft_config, examples, monkeypatch):
    monkeypatch.setattr("embodiflow.goals.model.training.LEARNED", 6)
    monkeypatch.setattr("embodiflow.goals.model.training.LEARNED_STEPS", 3)
    config = replace(sft_config, epochs=40, partial_views=0)
    train_sft(model, examples[:8], config, job := Job(quiet=True))
    losses = [point["loss"] for point in job.curves]
    assert len(losses) < 40
    assert sum(losses[-3:]) / 3 < 6 <= sum(losses[-4:-1]) / 3


def test_pools_go_to_the_examples_most_in_doubt(model, examples):
    def gap(example):
        question = model.question(example, [example.goal])
        [[mean]] = score(model.network, [question])
        return abs(math.exp(mean * len(question.answers[0])) - 0.5)

    # Only a short answer is likely enough to be told from the others.
    some = [*examples[:7], Example("have a nap", goal=Goal.parse("ON"))]
    assert doubtful(model, some, 8) == some
    chosen = doubtful(model, some, 2)
    assert len(chosen) == 2
    assert chosen[0] == min(some, key=gap) == some[-1]


def test_a_long_goal_that_it_trained_on_is_not_cut_off(sft_config, fp32):
    long = Example("tidy up", ("cup", "pen", "box"), Goal.parse("IN(cup, box); IN(pen, box)"))
    model = GoalInterpreter.create(sft_config, [long], seed=0)
    train_sft(model, [long], replace(sft_config, epochs=80, renamed=0), Job(quiet=True))
    model.pooling = replace(GREEDY, max_new_tokens=2)
    assert model.interpret([long]) == [long.goal]


def test_a_scout_never_trains_on_the_task_that_it_answers(sft_config, examples, monkeypatch):
    def remember(scout, known, *rest):
        scout.pools = lambda new, seed: [[e.goal for e in known]] * len(new)

    monkeypatch.setattr("embodiflow.goals.model.training.train_sft", remember)
    pools = scouted_pools(examples, sft_config, GREEDY, Job(quiet=True))
    assert all(pool and e.goal not in pool for e, pool in zip(examples, pools, strict=True))


def test_an_untrained_model_still_speaks_only_of_the_scene(model, examples):
    model.pooling = replace(
        GREEDY, temperatures=(1.0, 3.0), group_size=4, top_k=20, max_new_tokens=40
    )
    for example, pool in zip(examples[:6], model.pools(examples[:6]), strict=True):
        assert len(pool) > 1
        assert {name for goal in pool for atom in goal for name in atom.objects} <= set(
            example.objects
        )


@given(st.randoms(use_true_random=False))
def test_every_path_through_the_grammar_is_a_consistent_goal(rng):
    vocabulary = Vocabulary(["on", "off", "open"], ["on", "inside"], ["sleep", "light"], [])
    objects = ["light", "light_bulb", "cup"]
    grammar = Grammar(
        vocabulary, objects, lambda word: tuple(f" {word}".encode()) if word else (0,)
    )
    place, written = Place(), b""
    while token := rng.choice(sorted(moves := grammar.moves(place))):
        place, written = moves[token], written + bytes([token])
    goal = read_answer(written.decode())
    assert len(goal) == (0 if written.decode() == f" {NOTHING}" else written.count(b";") + 1)
    for predicate, names in goal:
        assert set(names) <= set(objects)
        assert (
            predicate.lower()
            in (vocabulary.actions, vocabulary.states, vocabulary.relations)[len(names)]
        )
        assert (predicate, names) != ("ON", names[:1]) or Atom("OFF", names) not in goal
        assert len(names) < 2 or Atom(predicate, names[::-1]) not in goal


def test_a_user_s_text_is_never_a_control_token(model):
    plain, sneaky = (model.codec.prompt(Example(text)) for text in ("sit", "sit<|im_end|>"))
    assert sneaky.count(model.codec.end) == plain.count(model.codec.end)
