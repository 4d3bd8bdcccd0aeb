"""BERT's pass, as `learning.bert.encode` computes it, in a third of the nodes of its trace."""

from typing import Any

import numpy as np
import torch
from torch import nn

from embodiflow.conversion.graph import HIDDEN, Graph
from embodiflow.learning.text_encoder import TextEncoder


def fits(body: TextEncoder) -> bool:
    return body.fast and body.model.config.hidden_act == "gelu"


def build_states(
    graph: Graph, bert: Any, tokens: str, real: str, dropout: float, first_only: bool
) -> str:
    """The last hidden states: of every token, or with `first_only` of [CLS]."""
    table, heads = bert.embeddings, bert.config.num_attention_heads
    width = bert.config.hidden_size // heads

    def linear(x: str, *parts: nn.Linear) -> str:
        weight, bias = (torch.cat([getattr(p, f) for p in parts]) for f in ("weight", "bias"))
        return graph.linear(x, weight.numpy(), bias.numpy())

    def norm(x: str, layer: Any) -> str:
        parameters = layer.weight.numpy(), layer.bias.numpy()
        return graph.op("LayerNormalization", x, *parameters, epsilon=layer.eps)

    def drop(x: str) -> str:
        return graph.op("Dropout", x, np.float32(dropout), True) if dropout else x

    def added(residual: str, x: str, output: Any) -> str:
        return norm(graph.op("Add", residual, drop(linear(x, output.dense))), output.LayerNorm)

    places = (table.position_embeddings.weight + table.token_type_embeddings.weight[0]).numpy()
    positions = graph.op("Slice", places, [0], graph.op("Shape", tokens, start=1))
    x = graph.op("Add", graph.rows(table.word_embeddings.weight.numpy(), tokens), positions)
    x = drop(norm(x, table.LayerNorm))
    mask = graph.op("Unsqueeze", graph.op("Where", real, np.float32(0), HIDDEN), [1, 2])
    for layer in bert.encoder.layer:
        attention = layer.attention.self
        qkv = linear(x, attention.query, attention.key, attention.value)
        qkv = graph.op("Transpose", graph.op("Reshape", qkv, [0, 0, -1, width]), perm=[0, 2, 1, 3])
        q, k, v = graph.ops("Split", 3, qkv, axis=1, num_outputs=3)
        if first_only and layer is bert.encoder.layer[-1]:
            x, q = graph.op("Slice", x, [0], [1], [1]), graph.op("Slice", q, [0], [1], [2])
        scores = graph.op("com.microsoft.FusedMatMul", q, k, transB=1, alpha=width**-0.5)
        mixed = graph.op("MatMul", drop(graph.op("Softmax", graph.op("Add", scores, mask))), v)
        mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])
        x = added(x, mixed, layer.attention.output)
        x = added(x, graph.op("Gelu", linear(x, layer.intermediate.dense)), layer.output)
    return x
