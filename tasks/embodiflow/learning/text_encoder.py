"""Any text encoder of transformers, from token sequences of any length to vectors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from embodiflow.errors import EmbodiflowError
from embodiflow.learning import bert
from embodiflow.learning.architecture import layer_stacks, positions
from embodiflow.learning.backbones import PROBE
from embodiflow.learning.batches import in_batches
from embodiflow.learning.pooling import pool
from embodiflow.learning.runtime import Runtime
from embodiflow.learning.templates import MARK, fill

USUAL_POSITIONS = 512  # For a model with relative positions, which states no limit.


class Window(NamedTuple):
    """What the model reads at once: at most `size` tokens, with the same ones around any text."""

    start: Sequence[int]
    end: Sequence[int]
    size: int

    @classmethod
    def of(cls, tokenizer: Any, model: Any, size: int | None = None) -> "Window":
        """`size` is the length that the model was trained for, if the tokenizer's is not."""
        marked = tokenizer(PROBE, return_special_tokens_mask=True)
        tokens, added = marked["input_ids"], marked["special_tokens_mask"]
        start, end = tokens[: added.index(0)], tokens[len(tokens) - added[::-1].index(0) :]
        most = positions(model) or max(size or 0, USUAL_POSITIONS)
        return cls(start, end, min(size or tokenizer.model_max_length, most))

    def as_chat(self, tokenizer: Any, system: str, options: dict[str, Any]) -> "Window":
        """With the text as a user's message."""
        turns = [{"role": "system", "content": system}, {"role": "user", "content": MARK}]
        before, _, after = fill(tokenizer, turns if system else turns[1:], **options).partition(
            MARK
        )
        start, end = (tokenizer.encode(part, add_special_tokens=False) for part in (before, after))
        return Window(start, end, self.size)

    def split(self, tokens: Sequence[int], prompt: int = 0) -> list[list[int]]:
        """As few windows as hold the text, of equal length. Each repeats the `prompt` tokens."""
        start, text = [*self.start, *tokens[:prompt]], tokens[prompt:]
        if (room := self.size - len(start) - len(self.end)) < 1:
            raise EmbodiflowError(f"the backbone reads {self.size} tokens, too few for any text")
        count = max(1, -(-len(text) // room))
        parts = (text[len(text) * n // count : len(text) * (n + 1) // count] for n in range(count))
        # A tokenizer can drop every character of a text, and a model cannot read nothing.
        return [[*start, *part, *self.end] or [0] for part in parts]


class TextEncoder(nn.Module):
    """It takes our own pass where that matches the model, and otherwise the model's."""

    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__()
        self.model, self.runtime, self.fast = model, runtime, bert.matches(model)
        config = model.config.get_text_config()
        self.width: int = config.hidden_size
        self._pad = getattr(config, "pad_token_id", None) or 0
        self._rate: float | None = None
        if self.fast:
            model.pooler = None

    @property
    def stack(self) -> Any:
        """The part that reads, which is half of a model that also writes."""
        whole = self.model.config.is_encoder_decoder and hasattr(self.model, "decoder")
        return self.model.get_encoder() if whole else self.model

    @property
    def is_causal(self) -> bool:
        return any(getattr(module, "is_causal", False) for module in self.stack.modules())

    def train_only_top(self, layers: int) -> None:
        self.requires_grad_(False)
        for stack in layer_stacks(self.stack):
            stack[max(0, len(stack) - layers) :].requires_grad_(True)

    def freeze(self) -> None:
        """For inference only, in the runtime's precision."""
        # Not the buffers: rotary frequencies need all their digits.
        for weight in self.requires_grad_(False).parameters():
            weight.data = weight.data.to(self.runtime.dtype)
        if self.fast:
            bert.lay_out(self.model)

    def forward(
        self,
        texts: Sequence[Sequence[Sequence[int]]],
        modes: Sequence[str],
        dropout: float = 0.0,
        skip: int = 0,
    ) -> Tensor:
        """Each text's vector: the mean over its windows, each pooled without its first `skip`."""
        first_only = list(modes) == ["cls"] and not skip

        def pooled(tokens: Tensor, real: Tensor) -> Tensor:
            states = self.states(tokens, real, dropout, first_only)
            if first_only:
                return states[:, 0]
            places = torch.arange(real.shape[1], device=real.device)
            counted = real & (places >= (real.sum(1, keepdim=True) - 1).clamp(max=skip))
            return torch.cat([pool(states, counted, mode) for mode in modes], 1)

        vectors = in_batches(pooled, [w for text in texts for w in text], self.runtime, self._pad)
        if len(vectors) == len(texts):
            return vectors
        counts = torch.tensor(list(map(len, texts)), device=vectors.device)
        return torch.segment_reduce(vectors, "mean", lengths=counts)

    def states(self, tokens: Tensor, real: Tensor, dropout: float, first_only: bool) -> Tensor:
        if self.fast:
            return bert.encode(self.model, tokens, real, dropout, first_only)
        self._set_dropout(dropout)
        return self.stack(input_ids=tokens, attention_mask=real.long()).last_hidden_state

    def _set_dropout(self, rate: float) -> None:
        if self.model.training != bool(rate):
            self.model.train(bool(rate))
        if not rate or rate == self._rate:
            return
        self._rate = rate
        for module in self.model.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate
            # Attention keeps its rate as a number, which it hands to a fused kernel.
            for name, value in list(vars(module).items()):
                if "dropout" in name and type(value) in (int, float):
                    setattr(module, name, rate)
