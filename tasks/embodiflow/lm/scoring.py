"""An answer's score is the mean log-probability of its tokens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from embodiflow.lm.network import Network, Reader
from embodiflow.lm.tree import Tokens, TokenTree, packs


class Question(NamedTuple):
    """A prompt, and the answers to score after it."""

    prompt: Tokens
    answers: Sequence[Tokens]

    def sequences(self) -> Iterator[Tokens]:
        """What the model has to read: an answer's last token is predicted, but never an input."""
        return (self.prompt + answer[:-1] for answer in self.answers)


class Targets(NamedTuple):
    """The predictions that some questions need. Logits are computed nowhere else."""

    nodes: list[int]
    picks: np.ndarray  # For each token of each answer: an index into `nodes`, and the token.
    lengths: list[int]  # Of each answer.

    @classmethod
    def of(cls, questions: Iterable[Question], tree: TokenTree) -> "Targets":
        rows: dict[int, int] = {}
        picks, lengths = [], []
        for prompt, answers in questions:
            last = tree.add(prompt)[-1]
            for answer in answers:
                for node, token in zip([last, *tree.add(answer[:-1], last)], answer, strict=True):
                    picks.append((rows.setdefault(node, len(rows)), token))
                lengths.append(len(answer))
        return cls(list(rows), np.array(picks), lengths)


def passes(network: Network, questions: Iterable[Question]) -> Iterator[list[Question]]:
    return packs(questions, Question.sequences, network.tokens_per_pass, network.reads_trees)


def score(
    network: Network, questions: Iterable[Question], reader: Reader | None = None
) -> Iterator[list[float]]:
    """The scores of each question's answers. A `reader` brings what it has read already."""
    for some in passes(network, questions):
        reading = reader or network.reader()
        nodes, picks, lengths = Targets.of(some, reading.tree)
        sums = np.add.reduceat(reading.log_probs(nodes, picks), np.cumsum(lengths) - lengths)
        means = iter((sums / lengths).tolist())
        yield from (list(islice(means, len(question.answers))) for question in some)
