"""Many sequences as one prefix tree, so that the model reads each shared token once.

A token attends to its ancestors only, and its position is its depth. It therefore gets the hidden
state that it would get in its own sequence, with no padding and no repeated prompt.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

T = TypeVar("T")

ROOT = -1


class Blocks(NamedTuple):
    """Nodes in blocks of equal size. A block's attention covers only what its nodes can see."""

    tokens: Tensor  # [nodes]
    positions: Tensor  # [nodes]
    keys: Tensor  # [blocks, keys]: the nodes that each block looks at
    visible: Tensor  # [blocks, nodes in a block, keys]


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

    def blocks(self, nodes: range, size: int, multiple: int) -> Blocks:
        """Those nodes, with the last one repeated to make up a `multiple` of nodes.

        Kernels and CUDA graphs are prepared anew for each shape, so shapes are rounded up.
        """
        rows = [*nodes, *[nodes[-1]] * (-len(nodes) % multiple)]
        sets = [self._visible[node] for node in rows]
        groups = [sets[start : start + size] for start in range(0, len(sets), size)]
        seen = [self._bits([reduce(or_, group)])[0].nonzero()[0] for group in groups]
        width = -(-max(map(len, seen)) // max(32, size)) * max(32, size)
        keys = np.zeros((len(groups), width), np.int64)
        visible = np.zeros((len(groups), size, width), bool)
        for block, (group, columns) in enumerate(zip(groups, seen, strict=True)):
            keys[block, : len(columns)] = columns
            visible[block, :, : len(columns)] = self._bits(group)[:, columns]
        return Blocks(
            torch.from_numpy(np.array([self._tokens[node] for node in rows])),
            torch.from_numpy(np.array([ancestors.bit_count() - 1 for ancestors in sets])),
            torch.from_numpy(keys),
            torch.from_numpy(visible),
        )

    def _bits(self, sets: list[int]) -> np.ndarray:
        packed = b"".join(bits.to_bytes(len(self) // 8 + 1, "little") for bits in sets)
        rows = np.frombuffer(packed, np.uint8).reshape(len(sets), -1)
        return np.unpackbits(rows, axis=1, bitorder="little")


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
