"""Choosing among actions, of which several may be right."""

from collections.abc import Sequence

import torch
from torch import Tensor


def optimal_mask(optimal: Sequence[Sequence[int]], actions: int) -> Tensor:
    return torch.tensor([[action in right for action in range(actions)] for right in optimal])


def any_optimal_loss(logits: Tensor, optimal: Tensor) -> Tensor:
    """Minus the log of the probability of acting optimally. A tie may be broken either way."""
    return logits.logsumexp(-1) - logits.masked_fill(~optimal, -torch.inf).logsumexp(-1)


def likeliest_unless(probabilities: Tensor, revisits: Sequence[int]) -> list[int]:
    """How a policy acts in service: the likeliest action, but a sampled one in a state seen before.

    Always taking the likeliest would turn any mistake that leads back into an endless loop.
    """
    sampled = probabilities.multinomial(1)[:, 0]
    return sampled.where(torch.tensor(revisits) > 0, probabilities.argmax(-1)).tolist()
