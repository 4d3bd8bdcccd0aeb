"""A BERT forward pass for short texts in bulk, on the weights of transformers' `BertModel`.

It differs from the library's in cost only: the dropout rate is an argument, masks are cheap to
draw, and the last layer can be computed for [CLS] alone.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BertModel

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.frozen import Frozen
from embodiflow.learning.runtime import Runtime


def check_bert(model: Any, name: str) -> None:
    if not isinstance(model, BertModel):
        kind = model.config.model_type
        raise EmbodiflowError(f"{name} is a {kind} model; this backbone has to be a BERT")


def freeze(bert: Any, runtime: Runtime) -> None:
    """For inference only: in the runtime's precision, and with its matrices laid out once."""
    for part in bert.to(runtime.dtype).requires_grad_(False).encoder.modules():
        if isinstance(part, nn.Linear):
            part.forward = Frozen(part.weight, part.bias).product  # type: ignore[assignment]
    if bert.config.hidden_act == "gelu":
        for part in (layer.intermediate for layer in bert.encoder.layer):
            part.forward = partial(part.dense.forward, gelu=True)


def in_batches(
    forward: Callable[[Tensor, Tensor], Tensor],
    sequences: Sequence[Sequence[int]],
    runtime: Runtime,
) -> Tensor:
    """`forward(tokens, real)` on groups of similar length, with its rows back in order."""
    # A CPU is fastest while a pass fits in its cache. A GPU is fastest with few passes.
    groups = list(_by_length(sequences, *((65536, 16384) if runtime.on_gpu else (2048, 160))))
    parts = [forward(*_padded([sequences[i] for i in group], runtime.device)) for group in groups]
    order = torch.tensor([index for group in groups for index in group])
    return torch.cat(parts).float()[order.argsort()]


def _by_length(sequences: Sequence[Sequence[int]], most: int, padding: int) -> Iterator[list[int]]:
    """Indices in groups of at most so many tokens, of which at most so many are padding."""
    group: list[int] = []
    real = 0
    for index in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        length = len(sequences[index])
        if group and ((len(group) + 1) * length > most or len(group) * length - real > padding):
            yield group
            group, real = [], 0
        group.append(index)
        real += length
    if group:
        yield group


def _padded(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """The tokens as a rectangle, and which of them are real."""
    lengths = np.array([len(sequence) for sequence in sequences])
    real = np.arange(lengths.max()) < lengths[:, None]
    tokens = np.zeros(real.shape, np.int64)
    tokens[real] = np.concatenate(sequences)
    return torch.from_numpy(tokens).to(device), torch.from_numpy(real).to(device)


def encode(
    bert: Any, tokens: Tensor, real: Tensor, dropout: float = 0.0, first_only: bool = False
) -> Tensor:
    """The last hidden states: of every token, or with `first_only` of [CLS]."""
    drop = Dropout(dropout)
    table = bert.embeddings
    x = table.word_embeddings(tokens) + table.position_embeddings.weight[: tokens.shape[1]]
    x = drop(table.LayerNorm(x + table.token_type_embeddings.weight[0]))
    if torch.is_autocast_enabled(x.device.type):
        x = x.bfloat16()
    mask = x.new_zeros(real.shape).masked_fill_(~real, -torch.inf)[:, None, None]
    for layer in bert.encoder.layer:
        asking = x[:, :1] if first_only and layer is bert.encoder.layer[-1] else x
        attention, merge, output = layer.attention.self, layer.attention.output, layer.output
        heads = (bert.config.num_attention_heads, -1)
        q, k, v = (
            projection(source).unflatten(-1, heads).transpose(1, 2)
            for projection, source in (
                (attention.query, asking),
                (attention.key, x),
                (attention.value, x),
            )
        )
        mixed = drop.attend(q, k, v, mask).transpose(1, 2).flatten(2)
        x = merge.LayerNorm(drop.added(asking, merge.dense(mixed)))
        x = output.LayerNorm(drop.added(x, output.dense(layer.intermediate(x))))
    return x


class Dropout:
    """Dropout at a given rate. On a CPU, masks come from NumPy's raw bits, 16 to an element:
    torch's Bernoulli sampler would take a third of the pass.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate
        if rate:
            self._bits = np.random.SFC64(int(torch.randint(2**62, (), device="cpu")))

    def __call__(self, x: Tensor) -> Tensor:
        return x * self._keep(x) / (1 - self.rate) if self.rate else x

    def added(self, residual: Tensor, x: Tensor) -> Tensor:
        """`residual + self(x)`, in one pass."""
        if not self.rate:
            return residual + x
        return torch.addcmul(residual, x, self._keep(x), value=1 / (1 - self.rate))

    def attend(self, q: Tensor, k: Tensor, v: Tensor, mask: Tensor) -> Tensor:
        if q.is_cuda or not self.rate:
            return F.scaled_dot_product_attention(q, k, v, mask, dropout_p=self.rate)
        return self(torch.add(mask, q @ k.mT, alpha=q.shape[-1] ** -0.5).softmax(-1)) @ v

    def _keep(self, x: Tensor) -> Tensor:
        if x.is_cuda:
            return torch.empty_like(x).bernoulli_(1 - self.rate)
        draws = self._bits.random_raw(x.numel() // 4 + 1).view(np.uint16)[: x.numel()]
        keep = (draws >= round(self.rate * 2**16)).view(np.uint8)
        return torch.from_numpy(keep).view(x.shape).to(x.dtype)
