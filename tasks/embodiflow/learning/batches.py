"""Token sequences of unequal length as padded batches."""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from embodiflow.learning.padding import groups, rectangle
from embodiflow.learning.runtime import Runtime


def in_batches(
    forward: Callable[[Tensor, Tensor], Tensor],
    sequences: Sequence[Sequence[int]],
    runtime: Runtime,
    pad: int = 0,
) -> Tensor:
    """`forward(tokens, real)` on groups of similar length, with its rows back in order."""
    batches = list(by_length(sequences, runtime))
    parts = [forward(*padded([sequences[i] for i in g], runtime.device, pad)) for g in batches]
    order = torch.tensor([index for group in batches for index in group])
    return torch.cat(parts).float()[order.argsort()]


def by_length(sequences: Sequence[Sequence[int]], runtime: Runtime) -> Iterator[list[int]]:
    """Indices in groups that have a limited number of tokens, and little padding."""
    # A CPU is fastest while a pass fits in its cache. A GPU is fastest with few passes.
    most, padding = (65536, 16384) if runtime.on_gpu else (2048, 160)
    return groups(sequences, most, padding)


def padded(
    sequences: Sequence[Sequence[int]], device: torch.device, pad: int = 0
) -> tuple[Tensor, Tensor]:
    """The tokens as a rectangle, and which of them are real."""
    tokens, real = rectangle(sequences, pad)
    return torch.from_numpy(tokens).to(device), torch.from_numpy(real).to(device)
