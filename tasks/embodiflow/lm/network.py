"""All that sampling and ranking ask of a language model, whatever runtime computes it."""

from typing import Protocol

import numpy as np

from embodiflow.lm.tree import TokenTree


class Reader(Protocol):
    """Predicts the token after any node of a tree that its caller grows."""

    tree: TokenTree

    def logits(self, nodes: list[int], tokens: np.ndarray) -> np.ndarray:
        """[node, token], for those tokens only."""

    def likeliest(self, nodes: list[int], count: int) -> tuple[np.ndarray, np.ndarray]:
        """Each node's likeliest tokens and their logits, in falling order."""

    def log_probs(self, nodes: list[int], picks: np.ndarray) -> np.ndarray:
        """One value for each pick, which is an index into `nodes` and a token."""


class Network(Protocol):
    # Whether it reads any new part of a tree in one pass. If not, each branch is a row of a padded
    # batch, and grows by one token a step.
    reads_trees: bool
    tokens_per_pass: int  # In scoring.
    tokens_per_reader: int  # Of prompts, in sampling.

    def reader(self) -> Reader: ...
