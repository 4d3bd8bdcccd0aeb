"""An exported language model, as the `Network` that sampling and ranking ask for."""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import numpy as np

from embodiflow.lm.tree import Tokens, TokenTree
from embodiflow.portable.graphs import Session, finite

BODY, HEAD, COLUMNS = "body.onnx", "head.onnx", "columns.onnx"
NODES_PER_PASS = 256
NODES_PER_HEAD = 64  # Each has a logit for every token of the vocabulary.


class Decoder:
    """The body reads new nodes of a tree, after the keys and values of the earlier ones.

    The head gives every token's logit from a node's hidden state, and the columns only some.
    """

    reads_trees = True
    tokens_per_pass = 2048
    tokens_per_reader = 160  # Attention covers the whole tree, so a large one is slow.

    def __init__(self, folder: Path) -> None:
        self.body, self.head, self.columns = (Session(folder / f) for f in (BODY, HEAD, COLUMNS))
        shapes = (each.shape for each in self.body.inner.get_inputs() if "past" in each.name)
        self.no_past = [np.zeros((1, heads, 0, width), np.float32) for _, heads, _, width in shapes]
        self._opening, self._expected = TreeReader(self), list[Tokens]()

    def remember(self, opening: Tokens) -> None:
        """Read once the tokens that every prompt starts with."""
        self._opening.tree.add(opening)
        self._opening.read()

    def expect(self, sequences: Iterable[Tokens]) -> None:
        """The next reader reads these in its first pass. That changes its speed and nothing else.

        A pass costs as much as eight more tokens in it, and one that follows them needs no pass.
        """
        self._expected = list(sequences)

    def reader(self) -> "TreeReader":
        reader = self._opening.copy()
        while self._expected:
            reader.tree.add(self._expected.pop())
        return reader


class TreeReader:
    """Each node is read once."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder, self.tree = decoder, TokenTree()
        self._past = decoder.no_past
        self._hidden: list[np.ndarray] = []

    def copy(self) -> "TreeReader":
        twin = TreeReader(self.decoder)
        twin.tree, twin._past, twin._hidden = deepcopy(self.tree), self._past, [*self._hidden]
        return twin

    def logits(self, nodes: list[int], tokens: np.ndarray) -> np.ndarray:
        return self.decoder.columns(self._states(nodes), tokens.astype(np.int64))[0]

    def likeliest(self, nodes: list[int], count: int) -> tuple[np.ndarray, np.ndarray]:
        logits, _ = self.decoder.head(self._states(nodes))
        count = min(count, logits.shape[1])
        best = np.argpartition(-logits, count - 1)[:, :count]
        falling = np.argsort(-np.take_along_axis(logits, best, 1), kind="stable")
        tokens = np.take_along_axis(best, falling, 1)
        return tokens, np.take_along_axis(logits, tokens, 1)

    def log_probs(self, nodes: list[int], picks: np.ndarray) -> np.ndarray:
        states, (rows, tokens), found = self._states(nodes), picks.T, np.empty(len(picks))
        for start in range(0, len(nodes), NODES_PER_HEAD):
            _, log_probs = self.decoder.head(states[start : start + NODES_PER_HEAD])
            here = rows // NODES_PER_HEAD == start // NODES_PER_HEAD
            found[here] = log_probs[rows[here] - start, tokens[here]]
        return found

    def read(self) -> None:
        """Read the nodes that are new."""
        tree = self.tree
        for start in range(len(self._hidden), len(tree), NODES_PER_PASS):
            nodes = range(start, min(start + NODES_PER_PASS, len(tree)))
            hidden, *self._past = self.decoder.body(*tree.masked(nodes), *self._past)
            self._hidden += list(finite(hidden[0]))

    def _states(self, nodes: list[int]) -> np.ndarray:
        if max(nodes) >= len(self._hidden):
            self.read()
        return np.stack([self._hidden[node] for node in nodes])
