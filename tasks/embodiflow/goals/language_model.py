"""The sequence scorer behind SFT, CORE and ranking."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from embodiflow.goals.prompts import Tokens
from embodiflow.goals.tree import TokenTree, packs
from embodiflow.learning.runtime import Runtime


class Question(NamedTuple):
    """A prompt, and the answers to score after it."""

    prompt: Tokens
    answers: Sequence[Tokens]

    def sequences(self) -> Iterator[Tokens]:
        """What the model has to read: an answer's last token is predicted, but never an input."""
        return (self.prompt + answer[:-1] for answer in self.answers)


class LanguageModel:
    """A causal model from transformers that reads token trees."""

    def __init__(self, model: Any, runtime: Runtime) -> None:
        self.model, self.runtime = model.to(runtime.device), runtime
        # Attention over a tree costs its size squared, which a CPU feels much sooner.
        self.tree_size = 2048 if runtime.on_gpu else 640

    def for_training(self, gradient_checkpointing: bool) -> torch.nn.Module:
        if gradient_checkpointing:
            self.model.gradient_checkpointing_enable({"use_reentrant": False})
        return self.model

    def read(self, tree: TokenTree, start: int = 0, cache: Any = None) -> Tensor:
        """The last hidden state of each node from `start` on. `cache` holds those before."""
        tokens, positions, visible = tree.inputs(self.runtime.device, start)
        mask = torch.zeros_like(visible, dtype=self.runtime.dtype).masked_fill_(~visible, -torch.inf)
        output = self.model.base_model(
            input_ids=tokens,
            position_ids=positions,
            attention_mask=mask,
            cache=cache,
            use_cache=cache is not None,
        )
        return output.last_hidden_state[0]

    def logits(self, hidden: Tensor, rows: Iterable[int]) -> Tensor:
        return self.model.lm_head(hidden[list(rows)])

    def scores(self, questions: Iterable[Question]) -> Iterator[list[Tensor]]:
        """Each answer's mean token log-probability: a vector a question, a list a forward pass."""
        for pack in packs(questions, Question.sequences, self.tree_size):
            yield self._score(pack)

    def _score(self, questions: list[Question]) -> list[Tensor]:
        tree = TokenTree()
        rows: dict[int, int] = {}  # Logits are needed only at nodes that predict an answer token.
        picks, lengths = [], []
        for prompt, answers in questions:
            last = tree.add(prompt)[-1]
            for answer in answers:
                nodes = [last, *tree.add(answer[:-1], last)]
                picks += [(rows.setdefault(n, len(rows)), t) for n, t in zip(nodes, answer, strict=True)]
                lengths.append(len(answer))
        tree.pad(16)
        log_probs = self.logits(self.read(tree), rows).log_softmax(-1, dtype=torch.float32)
        row, token = torch.tensor(picks, device=log_probs.device).T
        means = torch.segment_reduce(log_probs[row, token], "mean", lengths=row.new_tensor(lengths))
        return list(means.split([len(question.answers) for question in questions]))
