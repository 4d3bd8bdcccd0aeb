"""The prior, the guidance and PPO, against worked values and on tiny models."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.grid.world import PICKUP
from embodiflow.learning.choices import any_optimal_loss
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job
from embodiflow.policy import ppo
from embodiflow.policy.calibration import calibration
from embodiflow.policy.config import GuidanceConfig, PpoConfig, PriorConfig
from embodiflow.policy.guidance import Adviser
from embodiflow.policy.mixing import RULES, entropy, mixture
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.policy.ulps import UlpsPolicy

TINY = Backbone("random:tiny-bert")
ROOM = "MiniGrid-Empty-Random-5x5-v0"
GUIDANCE = GuidanceConfig("entropy", passes=4, dropout=0.1, bank=8)
PPO = PpoConfig(
    epochs=4,
    batch_size=64,
    learning_rate=0.003,
    guidance=GUIDANCE,
    service_dropout=0,
    episodes=12,
    episodes_per_update=4,
    max_steps=12,
    hidden_size=32,
    gamma=0.9,
    gae_lambda=0.95,
    clip=0.2,
    policy_weight=1,
    entropy_weight=0.01,
    value_weight=0.5,
    distill_weight=0,
)


@pytest.fixture
def prior(fp32):
    return Prior.create(TINY, seed=0)


def test_gae_by_hand():
    # The errors are 0 + 0.9 * 0.4 - 0.5 and 1 + 0.9 * last - 0.4, and gamma * lambda is 0.45.
    assert ppo.advantages([0, 1], [0.5, 0.4], 0.0, 0.9, 0.5) == pytest.approx([0.13, 0.6])
    assert ppo.advantages([0, 1], [0.5, 0.4], 2.0, 0.9, 0.5) == pytest.approx([0.94, 2.4])


def test_the_mixture_by_hand():
    advice = torch.tensor([[1.0, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4])
    agent = torch.tensor([[0.0, 0, 0, 1]] * 3)
    assert entropy(advice).tolist() == pytest.approx([0, 0.5, 1])
    doubt, revisits = entropy(advice), torch.tensor([2, 1, 0])
    mixed = mixture(advice, agent, RULES["entropy"](doubt, 0, revisits))
    torch.testing.assert_close(
        mixed, torch.tensor([[1, 0, 0, 0], [0.25, 0.25, 0, 0.5], [0, 0, 0, 1]])
    )
    assert RULES["decay"](doubt, 0.25, revisits).tolist() == [0.25] * 3
    assert RULES["returns"](doubt, 0, revisits).tolist() == pytest.approx([0.75, 0.75, 1])


def test_the_ppo_loss_by_hand():
    batch = ppo.Batch(
        features=None,
        prior=torch.tensor([[1.0, 0], [1, 0]]),
        granted=torch.tensor([0.5, 0.5]),
        action=torch.tensor([0, 1]),
        probability=torch.tensor([0.5, 0.25]),
        advantage=torch.tensor([2.0, -1]),
        target=torch.tensor([1.0, 0]),
        exemplary=torch.tensor([True, False]),
    )
    loss = ppo.ppo_loss(
        torch.full((2, 2), 0.5),
        torch.zeros(2),
        batch.granted,
        batch,
        replace(PPO, distill_weight=3),
    )
    # The ratios are 0.75 / 0.5, which is clipped to 1.2, and 0.25 / 0.25.
    expected = -(1.2 * 2 - 1) / 2 + 0.5 * 0.5 - 0.01 * math.log(2) - 3 * math.log(0.5 * 0.75) / 2
    assert loss.item() == pytest.approx(expected)


def test_the_prior_s_loss_accepts_any_optimal_action():
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log()
    assert any_optimal_loss(logits, torch.tensor([[True, False, True]])).item() == pytest.approx(
        -math.log(0.7)
    )


def test_calibration_by_hand():
    found = calibration(np.array([0.95, 0.95, 0.65, 0.55]), np.array([True, False, True, False]))
    brier = (0.05**2 + 0.95**2 + 0.35**2 + 0.55**2) / 4
    assert found == pytest.approx({"accuracy": 50, "ece": 0.45, "brier": brier, "auroc": 0.625})


def test_reused_passes_give_the_plain_estimate_s_distribution(prior):
    torch.manual_seed(0)
    text, trials = "key ahead 2 goal left 1", 1200
    plain = Adviser(prior, replace(GUIDANCE, bank=0)).advise([text] * trials).probabilities
    # Spacing makes each of these a state of its own to the adviser, and the same one to BERT.
    texts, adviser = [text + " " * n for n in range(trials)], Adviser(prior, GUIDANCE)
    for _ in range(7):
        reused = adviser.advise(texts).probabilities
    assert {len(bank) for bank in adviser.memory()["banks"].values()} == {8}
    torch.testing.assert_close(reused.mean(0), plain.mean(0), atol=0.003, rtol=0)
    torch.testing.assert_close(reused.std(0), plain.std(0), atol=0, rtol=0.12)


def test_an_update_sees_every_episode_as_it_was_played(prior, monkeypatch):
    policy, batches = UlpsPolicy.create(prior, GUIDANCE, 32, ROOM, seed=0), []
    monkeypatch.setattr(
        ppo, "_update", lambda agent, optimizer, batch, config: batches.append(batch) or 0.0
    )
    config = replace(PPO, episodes=4, max_steps=1, gamma=1.0)
    ppo.train_ppo(policy, [0], config, Job(quiet=True))
    [batch] = batches
    now = mixture(batch.prior, policy.agent(batch.features)[0], batch.granted)
    torch.testing.assert_close(now.gather(1, batch.action[:, None])[:, 0], batch.probability)
    assert len(batch.action) == 4
    assert batch.target[~batch.exemplary].abs().min() > 0  # A time-out is not an end.


def test_plain_ppo_learns(prior):
    policy = UlpsPolicy.create(prior, replace(GUIDANCE, rule="agent"), 32, ROOM, seed=0)
    config = replace(PPO, episodes=1200, episodes_per_update=60, learning_rate=0.001)
    ppo.train_ppo(policy, range(100), config, job := Job(quiet=True))
    assert job.curves[0]["success"] < 30
    assert job.curves[-1]["success"] > 60


def test_only_the_returns_rule_overcomes_a_confidently_wrong_prior(prior, tmp_path):
    prior.head.bias.data[PICKUP] = 30  # There is nothing to pick up.

    def trained(rule):
        guidance = replace(GUIDANCE, rule=rule, dropout=0)
        policy = UlpsPolicy.create(prior, guidance, 32, ROOM, seed=0)
        config = replace(PPO, episodes=600, episodes_per_update=60, max_steps=20, distill_weight=1)
        ppo.train_ppo(policy, range(100), config, job := Job(quiet=True))
        return policy, job.curves[-1]["success"]

    (policy, success), (_, stuck) = trained("returns"), trained("entropy")
    assert (success > 80, stuck) == (True, 0)
    prior.save(tmp_path / "prior")
    policy.save(tmp_path / "policy", tmp_path / "prior")
    # Even at a first visit, the saved agent now overrules the prior.
    [weight] = UlpsPolicy.load(tmp_path / "policy").decide(["wall ahead goal right 2"]).weight
    assert weight > 0.9


def test_the_prior_learns_and_a_saved_policy_carries_it(prior, tmp_path):
    splits = collect(OracleConfig("MiniGrid-DoorKey-6x6-v0", 600, 100, 0.15, 2, 2), seed=0)
    train, validation = splits["train"], splits["validation"].states
    before = prior.judge(validation)[1].mean()
    train_prior(
        prior,
        train,
        validation,
        PriorConfig(8, 32, 0.003, TINY, 0.0, 0.003, 600, 0.5),
        Job(quiet=True),
    )
    assert prior.judge(validation)[1].mean() > max(0.5, before + 0.1)

    prior.save(tmp_path / "prior")
    policy = UlpsPolicy.create(prior, GUIDANCE, 32, train.env, seed=0)
    policy.save(tmp_path / "policy", tmp_path / "prior")
    played = (
        p.play(train.env, range(3), 20) for p in (policy, UlpsPolicy.load(tmp_path / "policy"))
    )
    first, second = ([episode.actions for episode in episodes] for episodes in played)
    assert first == second


def test_resumed_ppo_equals_unbroken_ppo(prior, interrupted, tmp_path):
    def train(job):
        policy = UlpsPolicy.create(prior, GUIDANCE, 32, ROOM, seed=0)
        ppo.train_ppo(policy, range(20), PPO, job)
        return policy.agent.state_dict(), job.curves

    torch.testing.assert_close(interrupted(train, after=2), train(Job(quiet=True)), atol=0, rtol=0)
