"""The sequence scorer behind SFT, CORE and ranking."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from embodiflow.goals.model.codec import Tokens
from embodiflow.lm.decoder import Decoder
from embodiflow.lm.reader import Reader
from embodiflow.lm.tree import TokenTree, packs

MAX_GRAPHS = 8


class Question(NamedTuple):
    """A prompt, and the answers to score after it."""

    prompt: Tokens
    answers: Sequence[Tokens]

    def sequences(self) -> Iterator[Tokens]:
        """What the model has to read: an answer's last token is predicted, but never an input."""
        return (self.prompt + answer[:-1] for answer in self.answers)


class Scorer:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder, on_gpu = decoder, decoder.runtime.on_gpu
        self.nodes_per_pass = 2048 if on_gpu else 1024
        self._block, self._multiple = (128, 256) if on_gpu else (32, 32)
        self._graphs: dict[torch.Size, Any] = {}

    def scores(
        self, questions: Iterable[Question], reader: Reader | None = None
    ) -> Iterator[list[Tensor]]:
        """Each answer's mean token log-probability: a vector a question, a list a forward pass.

        When training, differentiate each pass before asking for the next. In inference, a `reader`
        brings what it has read already.
        """
        for pack in packs(questions, Question.sequences, self.nodes_per_pass):
            yield self._score(pack, reader)

    def _score(self, questions: list[Question], reader: Reader | None) -> list[Tensor]:
        tree = reader.tree if reader else TokenTree()
        rows: dict[int, int] = {}  # Logits are needed only at nodes that predict an answer token.
        picks, lengths = [], []
        for prompt, answers in questions:
            last = tree.add(prompt)[-1]
            for answer in answers:
                for node, token in zip([last, *tree.add(answer[:-1], last)], answer, strict=True):
                    picks.append((rows.setdefault(node, len(rows)), token))
                lengths.append(len(answer))
        device = self.decoder.runtime.device
        row, token = torch.tensor(picks, device=device).T
        wanted, counts = row.new_tensor(list(rows)), row.new_tensor(lengths)
        hidden = reader.read(list(rows)) if reader else self._read(tree).index_select(0, wanted)
        logits = self.decoder.head(hidden)
        log_probs = logits.log_softmax(-1, dtype=torch.float32)[row, token]
        means = torch.segment_reduce(log_probs, "mean", lengths=counts, unsafe=True)
        return list(means.split([len(question.answers) for question in questions]))

    def _read(self, tree: TokenTree) -> Tensor:
        decoder = self.decoder
        blocks = tree.blocks(range(len(tree)), self._block, self._multiple)
        inputs = tuple(tensor.to(decoder.runtime.device) for tensor in blocks)
        # A small model's training step is mostly kernel launches, which a CUDA graph replays at
        # once. A graph keeps its activations, so it is no use where memory is short.
        shape = blocks.keys.shape
        trains = decoder.training and torch.is_grad_enabled()
        if not (decoder.runtime.on_gpu and trains) or decoder.gradient_checkpointing:
            return decoder(*inputs)
        if shape not in self._graphs and len(self._graphs) < MAX_GRAPHS:
            # Capture happens on a side stream by design.
            torch.autograd.graph.set_warn_on_accumulate_grad_stream_mismatch(False)
            self._graphs[shape] = torch.cuda.make_graphed_callables(_Call(decoder), inputs, 1)
        return self._graphs.get(shape, decoder)(*inputs)


class _Call(nn.Module):
    """Graphing a module replaces its `forward`, so each shape gets a module of its own."""

    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.decoder = decoder

    def forward(self, *blocks: Tensor) -> Tensor:
        return self.decoder(*blocks)
