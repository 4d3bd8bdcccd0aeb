"""Our BERT forward pass, against transformers'."""

import pytest
import torch

from embodiflow.learning import backbones
from embodiflow.learning.batches import in_batches
from embodiflow.learning.bert import Dropout, encode
from embodiflow.learning.config import Backbone
from embodiflow.learning.runtime import Runtime
from embodiflow.learning.text_encoder import TextEncoder

SEQUENCES = [[5, 6, 7, 8, 9, 10], [11, 12], [13, 14, 15, 16]]


@pytest.fixture
def runtime(fp32):
    return Runtime.detect()


@pytest.fixture
def bert(runtime):
    return backbones.load(Backbone("random:tiny-bert"), causal=False)[0].to(runtime.device)


def first_states(bert, sequences, runtime, dropout=0.0):
    return in_batches(lambda *batch: encode(bert, *batch, dropout, True)[:, 0], sequences, runtime)


def test_outputs_and_gradients_equal_the_library_s(bert, runtime):
    ours = first_states(bert, SEQUENCES, runtime)
    alone = (torch.tensor([sequence], device=runtime.device) for sequence in SEQUENCES)
    plain = torch.cat([bert(tokens).last_hidden_state[:, 0] for tokens in alone])
    torch.testing.assert_close(ours, plain, atol=1e-5, rtol=0)
    weights = [weight for name, weight in bert.named_parameters() if "pooler" not in name]
    found, expected = (torch.autograd.grad(x[:, :5].sum(), weights) for x in (ours, plain))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(("dtype", "error"), [(torch.float32, 1e-5), (torch.bfloat16, 0.08)])
def test_freezing_changes_only_the_rounding(bert, runtime, dtype, error):
    before = first_states(bert, SEQUENCES, runtime).detach()
    TextEncoder(bert, Runtime(runtime.device, dtype)).freeze()
    torch.testing.assert_close(first_states(bert, SEQUENCES, runtime), before, atol=error, rtol=0)


@torch.no_grad()
def test_dropout_passes_have_the_library_s_mean_and_spread(bert, runtime):
    torch.manual_seed(0)
    ours = first_states(bert, SEQUENCES[:1] * 4000, runtime, dropout=0.1)
    tokens = torch.tensor(SEQUENCES[:1] * 4000, device=runtime.device)
    plain = bert.train()(tokens).last_hidden_state[:, 0]
    torch.testing.assert_close(ours.mean(0), plain.mean(0), atol=0.05, rtol=0)
    assert ours.std(0).mean().item() == pytest.approx(plain.std(0).mean().item(), rel=0.015)


@pytest.mark.parametrize("rate", [0.05, 0.1, 0.2])
def test_masks_drop_the_stated_share_and_keep_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(1_000_001))
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.002)
    assert dropped.mean().item() == pytest.approx(1, abs=0.003)
