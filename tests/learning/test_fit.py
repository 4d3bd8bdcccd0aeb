"""The shared training loop, saved models and paired intervals."""

from collections import Counter

import numpy as np
import pytest
import torch

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_sft
from embodiflow.learning import manifest
from embodiflow.learning.config import Training
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job
from embodiflow.learning.measures import Measure, over_seeds, paired_interval, with_interval


def drawn(shares, loss=0.0, draws=None):
    model, seen = torch.nn.Linear(1, 1), Counter()

    def losses(batch, step):
        seen.update(batch)
        yield model.weight.sum() * loss

    fit(model, "abcd", losses, Training(1, 3, 0.1), Job(quiet=True), shares=shares, draws=draws)
    return seen


def test_an_epoch_draws_each_example_in_proportion_to_its_share():
    assert drawn(None) == Counter("abcd")
    assert drawn(lambda epoch: [2, 0, 1, 1]) == Counter("aacd")
    assert drawn(None, draws=8) == Counter("aabbccdd")


def test_a_loss_that_is_not_finite_stops_training():
    with pytest.raises(EmbodiflowError, match="the loss is nan"):
        drawn(None, loss=float("nan"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU adds in no fixed order")
def test_a_resumed_run_gives_the_very_model_of_an_unbroken_one(sft_config, examples, interrupted):
    def train(job):
        model = GoalInterpreter.create(sft_config, examples, job.seed)
        train_sft(model, examples, sft_config, job)
        return model.network.adapter_weights(), job.curves

    unbroken = train(Job(quiet=True))
    torch.testing.assert_close(interrupted(train, after=8), unbroken, atol=0, rtol=0)
    assert train(Job(seed=1, quiet=True))[1] != unbroken[1]


def test_a_model_from_a_later_release_is_refused(tmp_path):
    write_json(tmp_path / manifest.FILE, {"format": manifest.FORMAT + 1})
    with pytest.raises(EmbodiflowError, match="upgrade embodiflow"):
        manifest.read_manifest(tmp_path)


def test_the_paired_interval_is_the_normal_one_for_a_large_sample():
    rng = np.random.default_rng(0)
    old = rng.normal(50, 20, 400)
    new = old + (gain := rng.normal(1, 2, 400))
    half = 1.645 * gain.std() / 20
    expected = (gain.mean() - half, gain.mean() + half)
    assert paired_interval(Measure.mean(new), Measure.mean(old), 0.9) == pytest.approx(
        expected, abs=0.02
    )


def test_a_perfect_score_is_as_uncertain_as_its_groups_are_few():
    perfect = Measure.share([True] * 30)
    assert with_interval(perfect) == pytest.approx((100, 88.4, 100), abs=0.05)
    assert with_interval(perfect.grouped("abc" * 10)) == pytest.approx((100, 29.2, 100), abs=0.05)


def test_the_interval_over_seeds_is_student_s():
    found = over_seeds([{"a": 1, "b": 7}, {"a": 2}, {"a": 3}])
    assert found == {"a": pytest.approx([2, 4.303 / 3**0.5], abs=1e-3), "b": [7]}
