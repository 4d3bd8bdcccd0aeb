import math
import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from embodiflow.encoder import chinese, commands
from embodiflow.encoder.compare import compare
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.evaluation import (
    ACCEPTANCE,
    ACCEPTANCE_IN_CHINESE,
    acceptance,
    map_at_r,
    role_accuracy,
)
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.encoder.training import (
    chinese_groups,
    command_groups,
    contrastive_loss,
    example_groups,
    train_encoder,
)
from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.goals.schema import Example
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job
from embodiflow.learning.random_backbones import learn_tokenizer
from embodiflow.stages.encoder import evaluate_encoder
from tiny_models import save_encoder

CONFIG = EncoderConfig(
    epochs=1,
    batch_size=16,
    learning_rate=0.003,
    backbone=Backbone("random:tiny-bert"),
    trainable_layers=1,
    size=64,
    temperature=0.1,
    commands=600,
    repeats=1,
    anchor_weight=0.1,
)


@pytest.fixture
def groups(examples):
    return example_groups(examples, CONFIG, seed=0) + command_groups(CONFIG.commands, seed=0)


@pytest.fixture
def encoder(groups, fp32):
    return InstructionEncoder.create(CONFIG, [text.text for group in groups for text in group], 0)


def test_training_lowers_the_loss_and_moves_exactly_the_top_layers_and_the_head(encoder, groups):
    before = {name: weight.clone() for name, weight in encoder.named_parameters()}
    train_encoder(encoder, groups, CONFIG, job := Job(quiet=True))
    moved = {name for name, weight in encoder.named_parameters() if not weight.equal(before[name])}
    assert moved == {
        name for name in before if name.startswith(("head.", "body.model.encoder.layer.1."))
    }
    assert job.curves[-2]["loss"] < 0.8 * job.curves[0]["loss"]


def test_a_vector_does_not_depend_on_its_batch_and_survives_saving(encoder, tmp_path):
    texts = ["open the box", "put the red ball next to the blue key, please", "open the box"]
    together = encoder.embed(texts)
    assert together.shape == (3, 64)
    np.testing.assert_allclose(
        together, np.concatenate([encoder.embed([t]) for t in texts]), atol=1e-5
    )
    encoder.save(tmp_path)
    np.testing.assert_allclose(InstructionEncoder.load(tmp_path).embed(texts), together, atol=1e-5)


@pytest.mark.parametrize("text", [" ", "a" * 10_001])
def test_an_empty_or_endless_text_is_refused(encoder, text):
    with pytest.raises(EmbodiflowError, match="it needs 1 to 10000"):
        encoder.embed([text])


def test_a_text_over_the_context_is_the_mean_of_its_windows(encoder):
    halves = ["open the box " * 100, "put the key " * 100]
    assert [len(encoder.tokenizer.encode(half.strip())) for half in halves] == [302, 302]
    whole, *parts = encoder.pooled(["".join(halves).strip(), *map(str.strip, halves)])
    torch.testing.assert_close(whole, sum(parts) / 2, atol=1e-5, rtol=0)


def test_the_longest_instruction_trains(examples, encoder):
    longest = Example("".join(chr(0x4E00 + 7 * n) for n in range(2000)), family="long")
    groups = example_groups([longest, *examples[:3]], CONFIG, seed=0) + command_groups(4, seed=0)
    train_encoder(encoder, groups, CONFIG, Job(quiet=True))
    assert np.isfinite(encoder.embed([longest.instruction])).all()


def test_the_contrastive_loss_by_hand():
    same = torch.tensor([0, 0, 1, 1])[:, None] == torch.tensor([0, 0, 1, 1])
    assert contrastive_loss(same.float(), same, 0.5).item() == pytest.approx(
        math.log(1 + 2 / math.e**2)
    )


def test_map_at_r_by_hand():
    angles = {"a0": 0, "a1": 10, "b0": 25, "a2": 45, "b1": 100, "c0": 200}
    examples = [Example(text, family=text[0]) for text in angles]

    def embed(texts):
        return np.array([[math.cos(r := math.radians(angles[t])), math.sin(r)] for t in texts])

    # a0 and a1 find each other and then b0; a2 finds b0 and then a1; c0 has nothing to find.
    assert map_at_r(embed, examples).earned == [50, 50, 0, 25, 0]


def test_a_bag_of_words_knows_no_roles_and_constant_vectors_fail_acceptance():
    def bag(texts):
        return np.array(
            [[text.count(letter) for letter in "abcdefghiklmnoprstu"] for text in texts]
        )

    assert role_accuracy(bag, "validation", trials=100).value == 0
    assert not acceptance(lambda texts: np.ones((3, 8)))["acceptance"]


def test_held_out_wordings_and_things_never_train():
    groups = command_groups(3000, seed=0) + chinese_groups(1000, seed=0)
    texts = {t for group in groups for each in group for t in (each.text, *dict(each.gist))}
    held_out = {*commands.THINGS["validation"], *commands.THINGS["test"]}
    assert not held_out & set(re.findall("[a-z]+", everything := " ".join(texts)))
    assert not any(chinese.WORDS[noun] in everything for noun in held_out)
    for moves in commands.MOVES, chinese.MOVES:
        for form in *moves["validation"], *moves["test"]:
            pattern = re.compile(re.sub(r"\\{\w+\\}", ".+", re.escape(form)))
            assert not any(map(pattern.fullmatch, texts))
    assert not texts & {*ACCEPTANCE, *ACCEPTANCE_IN_CHINESE}


def test_the_budget_bounds_an_epoch_and_spreads_it_over_the_examples():
    many = [Example(f"take {n}", family=str(n % 7)) for n in range(500)]
    groups = example_groups(many, replace(CONFIG, repeats=6, budget=200), seed=0)
    assert len(groups) == len({group[0].gist[0] for group in groups}) == 200
    assert len(example_groups(many[:10], replace(CONFIG, repeats=6, budget=200), seed=0)) == 60


@pytest.mark.parametrize(("depth", "trained"), [(1, 1), (6, 2), (8, 4)])
def test_a_deep_backbone_trains_its_upper_half(tmp_path, depth, trained):
    backbone = save_encoder(tmp_path, num_hidden_layers=depth)
    config = replace(CONFIG, backbone=backbone, trainable_layers=None)
    layers = InstructionEncoder.create(config, [], 0).body.model.encoder.layer
    assert sum(layer.output.dense.weight.requires_grad for layer in layers) == trained


def test_only_a_tokenizer_with_chinese_words_reads_chinese(encoder):
    assert not chinese.reads_chinese(encoder.tokenizer)
    assert chinese.reads_chinese(
        learn_tokenizer(["".join(chinese.WORDS.values())] * 2, 1000, False)
    )


def test_an_empty_test_split_leaves_out_only_the_retrieval_score(encoder, tmp_path):
    encoder.save(tmp_path / "encoder")
    (tmp_path / "test.jsonl").touch()
    evaluate_encoder.run(Job(report=tmp_path), tmp_path / "encoder", tmp_path)
    metrics = read_json(tmp_path / "metrics.json")
    assert (metrics["test_examples"], "test_map_at_r" in metrics) == (0, False)
    assert metrics["test_role_accuracy_examples"] == 1000


def test_a_user_s_file_is_scored_by_goal_or_by_family(encoder, tmp_path):
    encoder.save(tmp_path / "encoder")
    (file := tmp_path / "mine.csv").write_text(
        "instruction,goal,family\n"
        "open the box,OPEN(box),doors\nopen the box now,OPEN(box),doors\n"
        "shut the jar,CLOSED(jar),doors\n"
    )
    found = compare(file, tmp_path / "encoder")
    same = [Example("open the box", family="a"), Example("open the box now", family="a")]
    expected = map_at_r(encoder.embed, [*same, Example("shut the jar", family="b")]).value
    assert (found["examples"], found["encoder"]) == (2, expected)
    assert found["gain"] == found["encoder"] - found["backbone"]
    with pytest.raises(EmbodiflowError, match="same family, and one with another"):
        compare(file, tmp_path / "encoder", "family")
