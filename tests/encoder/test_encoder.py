import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from embodiflow.encoder import commands
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.evaluation import ACCEPTANCE, acceptance, map_at_r, role_accuracy
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.encoder.training import contrastive_loss, train_encoder, training_groups
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Example
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job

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
    return training_groups(examples, CONFIG, seed=0)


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
    groups = training_groups([longest, *examples[:3]], replace(CONFIG, commands=4), seed=0)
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


def test_held_out_wordings_and_things_never_train(examples):
    groups = training_groups(examples, replace(CONFIG, commands=3000, repeats=1), seed=0)
    texts = {text.text for group in groups for text in group if text.model_written}
    words = {word for text in texts for word in text.replace(",", "").split()}
    assert not words & {*commands.THINGS["validation"], *commands.THINGS["test"]}
    assert not set(commands.MOVES["train"]) & {
        *commands.MOVES["validation"],
        *commands.MOVES["test"],
    }
    assert not texts & set(ACCEPTANCE)
