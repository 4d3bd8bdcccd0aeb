"""What only a GPU can show. The other model tests use it too, where there is one."""

from dataclasses import replace

import pytest
import torch

from embodiflow.goals.config import GREEDY, CoreConfig
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_core, train_sft
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job
from embodiflow.lm.fast import decoder

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_training_with_cuda_graphs_equals_training_without(sft_config, examples, monkeypatch, fp32):
    def train():
        model, job = GoalInterpreter.create(sft_config, examples, seed=0), Job(quiet=True)
        model.network.tokens_per_pass = 250
        train_sft(model, examples, sft_config, job)
        return [point["loss"] for point in job.curves], len(model.network._graphs)

    graphed, graphs = train()
    monkeypatch.setattr(decoder, "MAX_GRAPHS", 0)
    plain, none = train()
    assert graphs > none == 0
    assert graphed == pytest.approx(plain, rel=1e-3)


def test_qwen_7b_trains_and_samples_within_a_24_gb_card(sft_config, examples):
    if torch.cuda.get_device_properties(0).total_memory < 40 * 2**30:
        pytest.skip("making the random weights on the GPU needs room for two copies")
    large = {"backbone": Backbone("random:qwen2.5-7b"), "rank": 16, "gradient_checkpointing": True}
    config = replace(sft_config, epochs=1, batch_size=48, learning_rate=1e-4, **large)
    with torch.device("cuda"):
        model = GoalInterpreter.create(config, examples, seed=0)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()

    train_sft(model, examples, config, Job(quiet=True))
    model.pooling = replace(
        GREEDY, temperatures=(0.7, 1.2), group_size=4, top_k=20, max_new_tokens=24
    )
    pools = list(zip(examples, model.pools(examples), strict=True))
    train_core(
        model, pools, CoreConfig(1, 8, 1e-4, 0, 0, 0, 1, True, 1, 1, 0.5, 0.25, 2), Job(quiet=True)
    )

    print(f"peak memory: {torch.cuda.max_memory_allocated() / 2**30:.1f} GiB")
    assert torch.cuda.max_memory_allocated() < 21 * 2**30
