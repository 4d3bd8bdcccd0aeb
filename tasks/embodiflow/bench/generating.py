"""Candidate pools from transformers' `generate`, in as few calls as it allows."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessorList

from embodiflow.goals.config import PoolConfig
from embodiflow.learning.batches import padded
from embodiflow.lm.tree import Tokens


def batched_pools(
    model: Any, config: PoolConfig, end: int, batch_size: int, prompts: Sequence[Tokens]
) -> list[Tensor]:
    """Each pool's tokens, the shortest prompt first. One call writes `batch_size` whole pools."""
    heats = [0.0, *(heat for heat in config.temperatures for _ in range(config.group_size))]
    prompts, pools = sorted(prompts, key=len), list[Tensor]()

    def draw(_: Tensor, logits: Tensor) -> Tensor:
        """Each row has its own temperature, and only its likeliest tokens need random numbers."""
        best, tokens = logits.topk(config.top_k)
        heat = best.new_tensor(heats).repeat(len(best) // len(heats))[:, None]
        chosen = (best - heat * torch.empty_like(best).exponential_().log()).argmax(1, keepdim=True)
        return logits.scatter(1, tokens.gather(1, chosen), torch.inf)

    for start in range(0, len(prompts), batch_size):
        rows = [prompt[::-1] for prompt in prompts[start : start + batch_size] for _ in heats]
        tokens, real = (part.flip(1) for part in padded(rows, model.device))
        written = model.generate(
            tokens,
            attention_mask=real.long(),
            do_sample=False,
            logits_processor=LogitsProcessorList([draw]),
            max_new_tokens=config.max_new_tokens,
            eos_token_id=end,
            pad_token_id=end,
        )
        pools += written[:, tokens.shape[1] :].split(len(heats))
    return pools
