"""Any text encoder of transformers, from token sequences of any length to vectors."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from embodiflow.learning import bert
from embodiflow.learning.architecture import layer_stacks
from embodiflow.learning.batches import in_batches
from embodiflow.learning.pooling import pool_states, reads_first_only
from embodiflow.learning.runtime import Runtime


class TextEncoder(nn.Module):
    """It takes our own pass where that matches the model, and otherwise the model's."""

    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__()
        self.model, self.runtime, self.fast = model, runtime, bert.matches(model)
        config = model.config.get_text_config()
        self.width: int = config.hidden_size
        self.pad = getattr(config, "pad_token_id", None) or 0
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
        pooled = partial(self.pooled, modes=modes, dropout=dropout, skip=skip)
        vectors = in_batches(pooled, [w for text in texts for w in text], self.runtime, self.pad)
        if len(vectors) == len(texts):
            return vectors
        counts = torch.tensor(list(map(len, texts)), device=vectors.device)
        return torch.segment_reduce(vectors, "mean", lengths=counts)

    def pooled(
        self, tokens: Tensor, real: Tensor, modes: Sequence[str], dropout: float, skip: int
    ) -> Tensor:
        """A vector for each row of a padded batch."""
        states = self.states(tokens, real, dropout, reads_first_only(modes, skip))
        return pool_states(states, real, modes, skip)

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
