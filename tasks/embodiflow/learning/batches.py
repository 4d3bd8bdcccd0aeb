"""Token sequences of unequal length as padded batches."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from embodiflow.learning.runtime import Runtime


def in_batches(
    forward: Callable[[Tensor, Tensor], Tensor],
    sequences: Sequence[Sequence[int]],
    runtime: Runtime,
    pad: int = 0,
) -> Tensor:
    """`forward(tokens, real)` on groups of similar length, with its rows back in order."""
    groups = list(by_length(sequences, runtime))
    parts = [forward(*padded([sequences[i] for i in g], runtime.device, pad)) for g in groups]
    order = torch.tensor([index for group in groups for index in group])
    return torch.cat(parts).float()[order.argsort()]


def by_length(sequences: Sequence[Sequence[int]], runtime: Runtime) -> Iterator[list[int]]:
    """Indices in groups that have a limited number of tokens, and little padding."""
    # A CPU is fastest while a pass fits in its cache. A GPU is fastest with few passes.
    most, padding = (65536, 16384) if runtime.on_gpu else (2048, 160)
    group: list[int] = []
    real = 0
    for index in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        length = len(sequences[index])
        if group and ((len(group) + 1) * length > most or len(group) * length - real > padding):
            yield group
            group, real = [], 0
        group.append(index)
        real += length
    if group:
        yield group


def padded(
    sequences: Sequence[Sequence[int]], device: torch.device, pad: int = 0
) -> tuple[Tensor, Tensor]:
    """The tokens as a rectangle, and which of them are real."""
    lengths = np.array([len(sequence) for sequence in sequences])
    real = np.arange(lengths.max()) < lengths[:, None]
    tokens = np.full(real.shape, pad, np.int64)
    tokens[real] = np.concatenate(sequences)
    return torch.from_numpy(tokens).to(device), torch.from_numpy(real).to(device)
