"""Token sequences of unequal length as rectangles. It needs no torch."""

from collections.abc import Iterator, Sequence

import numpy as np


def groups(sequences: Sequence[Sequence[int]], most: int, padding: int) -> Iterator[list[int]]:
    """Indices in groups of at most `most` tokens, of which at most `padding` are padding."""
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


def rectangle(sequences: Sequence[Sequence[int]], pad: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The padded tokens, and which of them are real."""
    lengths = np.array([len(sequence) for sequence in sequences])
    real = np.arange(lengths.max()) < lengths[:, None]
    tokens = np.full(real.shape, pad, np.int64)
    tokens[real] = np.concatenate(sequences)
    return tokens, real
