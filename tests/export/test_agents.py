"""The exported prior, policy and follower against the torch models."""

import numpy as np
import onnxruntime
import pytest
import torch

from embodiflow.conversion.graph import FP32, INT8
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.errors import EmbodiflowError
from embodiflow.follower import senses
from embodiflow.follower.kind import FollowerKind
from embodiflow.follower.model import FollowerModel
from embodiflow.follower.policy import Policy
from embodiflow.follower.reader import Reader
from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.kind import PolicyKind, PriorKind
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy
from tiny_models import save_encoder

ENV = "MiniGrid-UnlockPickup-v0"
STATES = ["key ahead 1", "key ahead 1 target left 2", "key left 3"]


def saved_policy(folder, name="bert", rule="returns", dropout=0.0):
    prior = Prior.create(save_encoder(folder / "backbone", name), seed=0)
    policy = UlpsPolicy.create(prior, GuidanceConfig(rule, 2, dropout, 0), 8, ENV, 0, "own")
    for weight in policy.agent.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    prior.save(folder / "prior")
    policy.save(folder / "policy", folder / "prior")
    return folder / "policy"


@pytest.mark.parametrize(
    ("name", "precision", "error"), [("bert", FP32, 1e-5), ("bert", INT8, 0.02), ("t5", FP32, 1e-5)]
)
def test_the_prior_gives_the_same_probabilities(both_forms, tmp_path, name, precision, error):
    forms = both_forms(PriorKind, saved_policy(tmp_path, name) / "prior", precision)
    np.testing.assert_allclose(*(form.model.probabilities(STATES) for form in forms), atol=error)
    with pytest.raises(EmbodiflowError, match="'sofa' is not a word"):
        forms[0].predict([{"state": "sofa"}])


@pytest.mark.parametrize("rule", ["returns", "entropy", "agent"])
def test_the_policy_mixes_and_plays_alike(both_forms, tmp_path, rule):
    forms = both_forms(PolicyKind, saved_policy(tmp_path, rule=rule), FP32)
    np.testing.assert_allclose(*(form.model.mix(STATES, [0, 1, 3]) for form in forms), atol=1e-5)
    ours, theirs = (next(form.play(ENV, [3])).actions for form in forms)
    assert ours[:40] == theirs[:40]


@pytest.mark.parametrize("name", ["bert", "roberta"])
def test_dropout_passes_vary_as_much_as_the_torch_policy_s(both_forms, tmp_path, name):
    forms = both_forms(PolicyKind, saved_policy(tmp_path, name, "prior", dropout=0.2), FP32)
    onnxruntime.set_seed(0)
    torch.manual_seed(0)
    ours, theirs = (np.array(form.model.mix(STATES[:1] * 3000, [0] * 3000)) for form in forms)
    np.testing.assert_allclose(ours.mean(0), theirs.mean(0), atol=0.01)
    assert ours.std(0).mean() == pytest.approx(theirs.std(0).mean(), rel=0.08)


def test_each_network_of_the_follower_gives_the_same_numbers(both_forms, tmp_path):
    config = EncoderConfig(1, 8, 0.003, save_encoder(tmp_path / "bert"), 1, 64, 0.1, 8, 1, 0.1)
    (encoder := InstructionEncoder.create(config, [], seed=0)).save(tmp_path / "encoder")
    model = FollowerModel(encoder, Reader(32, 8), Policy(8))
    torch.nn.init.normal_(model.policy.ground.weigh.weight)
    model.save(tmp_path / "follower", tmp_path / "encoder")
    ours, theirs = (f.model.networks for f in both_forms(FollowerKind, tmp_path / "follower", FP32))
    words, rng = "go to the red ball then pick up a key".split(), np.random.default_rng(0)
    vectors, task, features = (
        theirs.encode(words),
        *(rng.random(size, np.float32) for size in (senses.TASK_SIZE, senses.SIZE)),
    )
    for name, given in (
        *(("encode", words), ("label", vectors), ("label", vectors[:1])),
        *(("ground", task), ("act", features)),
    ):
        np.testing.assert_allclose(*(getattr(n, name)(given) for n in (ours, theirs)), atol=1e-3)
