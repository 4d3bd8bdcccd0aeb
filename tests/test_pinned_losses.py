"""The first losses of each trainer on tiny models. Moving code must not change them."""

from dataclasses import replace

import pytest

from embodiflow.encoder.training import trained_encoder
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_core, train_sft
from embodiflow.grid.trajectories import collect
from embodiflow.learning.job import Job
from embodiflow.ops.workspace import init
from embodiflow.params.checking import load_params
from embodiflow.policy.ppo import train_ppo
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.policy.ulps import UlpsPolicy

pytestmark = pytest.mark.usefixtures("fp32")


@pytest.fixture(scope="module")
def params(tmp_path_factory):
    return load_params(init(tmp_path_factory.mktemp("pinned") / "workspace", "smoke").root)


def first_losses(train, rel=2e-3):
    train(job := Job(quiet=True))
    return pytest.approx([point["loss"] for point in job.curves[:3]], rel=rel, abs=1e-4)


def test_sft_and_core(params, examples):
    model = GoalInterpreter.create(config := replace(params.sft, epochs=1), examples, seed=0)
    assert first_losses(lambda job: train_sft(model, examples, config, job)) == [
        12.7140,
        11.0305,
        10.7125,
    ]
    pools = [
        (one, [one.goal, other.goal]) for one, other in zip(examples, examples[::-1], strict=True)
    ]
    assert first_losses(lambda job: train_core(model, pools, params.core, job)) == [
        6.4218,
        6.7008,
        6.6283,
    ]


def test_the_encoder(params, examples):
    config = replace(params.encoder, commands=0, repeats=1)
    # The head starts from eigenvectors, of which the nearly equal ones differ between CPUs.
    losses = first_losses(lambda job: trained_encoder(examples, config, job), rel=1e-2)
    assert losses == [3.045, 5.2, 4.265]


def test_the_prior_and_ppo(params):
    train, validation, _ = collect(replace(params.oracle, states=150, view="full"), seed=0).values()
    config = replace(params.prior, epochs=1, draws=150, dropout=0)
    prior = Prior.create(config.backbone, seed=0)
    assert first_losses(lambda job: train_prior(prior, train, validation.states, config, job)) == [
        1.7757,
        2.0784,
        1.4298,
    ]
    ppo = replace(params.ppo, guidance=replace(params.ppo.guidance, rule="entropy", dropout=0))
    policy = UlpsPolicy.create(prior.frozen(), ppo.guidance, ppo.hidden_size, train.env, seed=0)
    assert first_losses(lambda job: train_ppo(policy, train.seeds, ppo, job)) == [
        -0.0189,
        -0.0169,
        -0.0176,
    ]
