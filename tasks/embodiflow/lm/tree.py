"""Many sequences as one prefix tree, so that the model reads each shared token once.

A token attends to its ancestors only, and its position is its depth. It therefore gets the hidden
state that it would get in its own sequence, with no padding and no repeated prompt.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

Tokens = tuple[int, ...]

ROOT = -1


class Blocks(NamedTuple):
    """Nodes in blocks of equal size. A block's attention covers only what its nodes can see."""

    tokens: np.ndarray  # [nodes]
    positions: np.ndarray  # [nodes]
    keys: np.ndarray  # [blocks, keys]: the nodes that each block looks at
    visible: np.ndarray  # [blocks, nodes in a block, keys]


class TokenTree:
    def __init__(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self._visible: list[int] = []  # For each node, a bit set of itself and its ancestors.

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, tokens: Iterable[int], parent: int = ROOT) -> list[int]:
        """Hang a sequence below `parent`, and return the node of each token."""
        path = []
        for token in tokens:
            node = self._nodes.setdefault((parent, token), len(self))
            if node == len(self):
                self.tokens.append(token)
                self.parents.append(parent)
                self._visible.append(1 << node | (0 if parent == ROOT else self._visible[parent]))
            path.append(parent := node)
        return path

    def path(self, node: int) -> list[int]:
        """The nodes from the top of the tree down to this one."""
        path = []
        while node != ROOT:
            path.append(node)
            node = self.parents[node]
        return path[::-1]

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
        tokens = np.array([self.tokens[node] for node in rows])
        depths = np.array([ancestors.bit_count() - 1 for ancestors in sets])
        return Blocks(tokens, depths, keys, visible)

    def masked(self, nodes: range) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Those nodes' tokens, the positions of all nodes up to their last, and which they see."""
        tokens = np.array(self.tokens[nodes.start : nodes.stop], np.int64)
        depths = np.array([seen.bit_count() - 1 for seen in self._visible[: nodes.stop]], np.int64)
        visible = self._bits(self._visible[nodes.start : nodes.stop])[:, : nodes.stop]
        return tokens, depths, visible.astype(bool)

    def _bits(self, sets: list[int]) -> np.ndarray:
        packed = b"".join(bits.to_bytes(len(self) // 8 + 1, "little") for bits in sets)
        rows = np.frombuffer(packed, np.uint8).reshape(len(sets), -1)
        return np.unpackbits(rows, axis=1, bitorder="little")


def packs[T](
    items: Iterable[T], sequences: Callable[[T], Iterable[Tokens]], size: int, as_tree: bool
) -> Iterator[list[T]]:
    """Consecutive items in groups of at most `size` tokens. A larger item stands alone.

    A tree counts a shared token once. A padded batch counts the longest sequence for every row.
    """
    pack: list[T] = []
    tree, lengths = TokenTree(), list[int]()

    def size_with(item: T) -> int:
        for sequence in sequences(item):
            tree.add(sequence)
            lengths.append(len(sequence))
        return len(tree) if as_tree else len(lengths) * max(lengths, default=0)

    for item in items:
        if size_with(item) > size and pack:
            yield pack
            pack, tree, lengths = [], TokenTree(), []
            size_with(item)
        pack.append(item)
    if pack:
        yield pack
