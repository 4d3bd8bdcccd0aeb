"""A language model as the three graphs of `portable.language.Decoder`."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

from embodiflow.conversion import llama
from embodiflow.conversion.graph import HIDDEN, Graph, Weights
from embodiflow.conversion.tracing import check_alike, trace
from embodiflow.errors import EmbodiflowError
from embodiflow.lm.fast import decoder as fast
from embodiflow.lm.general.reader import CACHE_NAMES, PLAIN_ATTENTION
from embodiflow.lm.model import LanguageModel
from embodiflow.portable.language import BODY, COLUMNS, HEAD, Decoder

CHECKED_DEPTH = 40


def write_decoder(network: Any, folder: Path, precision: str) -> None:
    """`network` is in fp32 on the CPU, with its adapter merged."""
    graph = Graph(weights := Weights(folder), precision)
    if isinstance(network, fast.Decoder):
        graph.save(BODY, llama.build_body(graph, network))
        head, config = network.head, None
    else:
        graph.save(BODY, _trace_body(graph, network.model))
        head, config = network.model.get_output_embeddings(), network.model.config.get_text_config()
    _write_heads(head, config, weights, precision)
    _check(network, Decoder(folder), len(head.weight), precision)


def _write_heads(head: Any, config: Any, weights: Weights, precision: str) -> None:
    table = head.weight.detach().numpy()
    bias = None if head.bias is None else head.bias.detach().numpy()

    graph = Graph(weights, precision)
    hidden = graph.input("hidden", np.float32, ["nodes", table.shape[1]])
    logits = _scaled(graph, graph.linear(hidden, table, bias), config)
    graph.save(HEAD, [logits, graph.op("LogSoftmax", logits)])

    graph = Graph(weights, precision)
    hidden = graph.input("hidden", np.float32, ["nodes", table.shape[1]])
    tokens = graph.input("tokens", np.int64, ["tokens"])
    biases = [] if bias is None else [graph.op("Gather", bias, tokens)]
    logits = graph.op("Gemm", hidden, graph.rows(table, tokens), *biases, transB=1)
    graph.save(COLUMNS, [_scaled(graph, logits, config)])


def _scaled(graph: Graph, logits: str, config: Any) -> str:
    """What Granite and Gemma do to their logits."""
    if divisor := getattr(config, "logits_scaling", None):
        logits = graph.op("Div", logits, np.float32(divisor))
    if cap := getattr(config, "final_logit_softcapping", None):
        bounded = graph.op("Tanh", graph.op("Div", logits, np.float32(cap)))
        logits = graph.op("Mul", bounded, np.float32(cap))
    return logits


def _trace_body(graph: Graph, model: Any) -> list[str]:
    """The model's own pass, given the tree as its attention mask and its positions."""
    config = model.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    if not kinds <= PLAIN_ATTENTION:
        raise EmbodiflowError("it has layers other than attention, which cannot read a token tree")
    if any("experts" in name for name, _ in model.named_modules()):
        raise EmbodiflowError("it chooses among experts, which a fixed graph cannot do")
    if "position_ids" not in (accepted := inspect.signature(model.base_model.forward).parameters):
        raise EmbodiflowError("it cannot be told its tokens' positions, as a token tree needs")
    cache_name = next(name for name in CACHE_NAMES if name in accepted)
    model.set_attn_implementation("eager")

    def body(tokens: Tensor, positions: Tensor, visible: Tensor, *past: Tensor) -> list[Tensor]:
        new, cache = positions[-tokens.shape[0] :], DynamicCache()
        for layer, pair in enumerate(zip(past[::2], past[1::2], strict=True)):
            cache.update(*pair, layer)
        window = getattr(config, "sliding_window", None)
        near = visible & (new[:, None] - positions < window) if window else visible
        full, sliding = (torch.where(s, 0.0, float(HIDDEN))[None, None] for s in (visible, near))
        masks = {"full_attention": full, "sliding_attention": sliding} if kinds else sliding
        output = model.base_model(
            tokens[None], position_ids=new[None], attention_mask=masks, **{cache_name: cache}
        )
        layers: list[Any] = cache.layers
        present = (part for layer in layers for part in (layer.keys, layer.values))
        return [output.last_hidden_state, *present]

    def example(new: int, old: int) -> dict[str, Tensor]:
        inputs = {"tokens": torch.arange(new), "positions": torch.arange(old + new)}
        inputs["visible"] = torch.ones(new, old + new, dtype=torch.bool).tril(old)
        _, *past = body(
            torch.arange(old), torch.arange(old), torch.ones(old, old, dtype=torch.bool)
        )
        return inputs | {f"past{number}": each for number, each in enumerate(past)}

    return trace(graph, model, body, [example(3, 2), example(4, 5)])


def _check(network: LanguageModel, exported: Decoder, vocabulary: int, precision: str) -> None:
    """On a tree with two branches, which the graph reads in two passes."""
    depth = min(CHECKED_DEPTH, network.context or CHECKED_DEPTH) // 2
    stem, *branches = np.random.default_rng(0).integers(vocabulary, size=(3, depth)).tolist()
    reader = exported.reader()
    nodes = reader.tree.add(stem)
    reader.read()
    nodes += [node for branch in branches for node in reader.tree.add(branch, nodes[depth - 1])]
    with torch.no_grad():
        expected = network.logits(reader.tree, nodes).numpy()
    check_alike(reader.logits(nodes, np.arange(vocabulary)), expected, precision)
