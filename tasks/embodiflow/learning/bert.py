"""A BERT forward pass for short texts in bulk, on the weights of transformers' `BertModel`.

It differs from the library's in cost only: the dropout rate is an argument, masks are cheap to
draw, and the last layer can be computed for [CLS] alone.
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.learning.architecture import departs_only_in
from embodiflow.learning.frozen import Frozen

# The settings that this pass follows at any value, and those that no pass of a BertModel reads.
FOLLOWED = """
    hidden_size intermediate_size num_hidden_layers num_attention_heads hidden_act layer_norm_eps
    max_position_embeddings type_vocab_size hidden_dropout_prob attention_probs_dropout_prob
    classifier_dropout directionality pooler_fc_size pooler_num_attention_heads pooler_num_fc_layers
    pooler_size_per_head pooler_type position_embedding_type
""".split()


def matches(model: Any) -> bool:
    """Whether `encode` computes what this model does."""
    return (
        model.config.model_type == "bert"
        and getattr(model.config, "position_embedding_type", "absolute") == "absolute"
        and departs_only_in(model.config, FOLLOWED)
    )


def lay_out(bert: Any) -> None:
    """For inference only: lay its matrices out once."""
    for part in bert.encoder.modules():
        if isinstance(part, nn.Linear):
            part.forward = Frozen(part.weight, part.bias).product  # type: ignore[assignment]
    if bert.config.hidden_act == "gelu":
        for part in (layer.intermediate for layer in bert.encoder.layer):
            part.forward = partial(part.dense.forward, gelu=True)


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
        if q.is_cuda or not (self.rate or q.requires_grad):
            return F.scaled_dot_product_attention(q, k, v, mask, dropout_p=self.rate)
        # In bf16 these small products are slower, and the fused kernel's gradient six times so.
        with torch.autocast("cpu", enabled=False):
            scores = torch.add(mask, q.float() @ k.float().mT, alpha=q.shape[-1] ** -0.5)
            return (self(scores.softmax(-1)) @ v.float()).to(v.dtype)

    def _keep(self, x: Tensor) -> Tensor:
        if x.is_cuda:
            return torch.empty_like(x).bernoulli_(1 - self.rate)
        draws = self._bits.random_raw(x.numel() // 4 + 1).view(np.uint16)[: x.numel()]
        keep = (draws >= round(self.rate * 2**16)).view(np.uint8)
        return torch.from_numpy(keep).view(x.shape).to(x.dtype)
