"""Many sequences as one prefix tree, so that the model reads each shared token once.

A token attends to its ancestors only, and its position is its depth. It therefore gets the hidden
state that it would get in its own sequence, with no padding and no repeated prompt.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

T = TypeVar("T")

ROOT = -1


class TokenTree:
    def __init__(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}
        self._tokens: list[int] = []
        self._visible: list[int] = []  # For each node, a bit set of itself and its ancestors.

    def __len__(self) -> int:
        return len(self._tokens)

    def add(self, tokens: Iterable[int], parent: int = ROOT) -> list[int]:
        """Hang a sequence below `parent`, and return the node of each token."""
        path = []
        for token in tokens:
            node = self._nodes.setdefault((parent, token), len(self))
            if node == len(self):
                self._tokens.append(token)
                self._visible.append(1 << node | (0 if parent == ROOT else self._visible[parent]))
            path.append(parent := node)
        return path

    def pad(self, multiple: int) -> None:
        """Add nodes that nothing attends to. Kernels are prepared anew for every new size."""
        for _ in range(-len(self) % multiple):
            self._visible.append(1 << len(self))
            self._tokens.append(0)

    def inputs(self, device: torch.device, start: int = 0) -> tuple[Tensor, Tensor, Tensor]:
        """Tokens, positions and attention mask of the nodes from `start` on, as a batch of one."""
        rows = self._visible[start:]
        packed = b"".join(row.to_bytes((len(self) + 7) // 8, "little") for row in rows)
        bits = np.frombuffer(packed, np.uint8).reshape(len(rows), -1)
        mask = np.unpackbits(bits, axis=1, count=len(self), bitorder="little").view(bool)
        return (
            torch.tensor([self._tokens[start:]], device=device),
            torch.tensor([[row.bit_count() - 1 for row in rows]], device=device),
            torch.from_numpy(mask).to(device)[None, None],
        )


def packs(
    items: Iterable[T], sequences: Callable[[T], Iterable[Iterable[int]]], nodes: int
) -> Iterator[list[T]]:
    """Group consecutive items into trees of at most so many nodes. A larger item stands alone."""
    pack: list[T] = []
    tree = TokenTree()
    for item in items:
        for sequence in sequences(item):
            tree.add(sequence)
        if pack and len(tree) > nodes:
            yield pack
            pack, tree = [], TokenTree()
            for sequence in sequences(item):
                tree.add(sequence)
        pack.append(item)
    if pack:
        yield pack
