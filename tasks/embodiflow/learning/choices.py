"""Choosing among actions, of which several may be right."""

from collections.abc import Sequence

import torch
from torch import Tensor


def optimal_mask(optimal: Sequence[Sequence[int]], actions: int) -> Tensor:
    return torch.tensor([[action in right for action in range(actions)] for right in optimal])


def any_optimal_loss(logits: Tensor, optimal: Tensor) -> Tensor:
    """Minus the log of the probability of acting optimally. A tie may be broken either way."""
    return logits.logsumexp(-1) - logits.masked_fill(~optimal, -torch.inf).logsumexp(-1)
