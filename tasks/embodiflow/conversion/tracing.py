"""Any torch module as a graph, by tracing one call and checking the result on another."""

import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from embodiflow.conversion.graph import FP32, OPSET, Graph, Weights
from embodiflow.errors import EmbodiflowError
from embodiflow.portable.graphs import Session

# A graph may be this far from its model, as a share of the outputs' spread. That shows whether it
# is the same model. Whether it is good enough is for the measurement on the gate's data to say.
EXACT, ROUNDED = 1e-3, 0.25
LEAST_MATRIX = 1024  # Fewer numbers are not worth rounding.

Inputs = Mapping[str, Tensor]


def write_traced(
    weights: Weights,
    file: str,
    model: nn.Module,
    examples: Sequence[Inputs],
    call: Callable[..., Any] | None = None,
) -> None:
    """A small network, or a `call` that uses it, with nothing rounded."""
    graph = Graph(weights, FP32)
    graph.save(file, trace(graph, model.eval(), call or model, examples))
    check(weights.folder / file, call or model, examples[-1], FP32)


def check(file: Path, call: Callable[..., Any], inputs: Inputs, precision: str) -> None:
    with torch.no_grad():
        expected = call(*inputs.values())
    found = Session(file)(*(each.numpy() for each in inputs.values()))
    for ours, theirs in zip(found, expected if len(found) > 1 else [expected], strict=True):
        check_alike(ours, theirs.numpy(), precision)


def trace(
    graph: Graph, model: nn.Module, call: Callable[..., Any], examples: Sequence[Inputs]
) -> list[str]:
    """Add `call(*inputs)`, which uses `model`, to the graph. Returns its outputs.

    It is traced on the first of two `examples`, and the sizes in which they differ may be any.
    An input that the graph has no value for becomes an input of the graph.
    """
    first, other = examples
    free = {
        name: {
            axis: f"{name}{axis}" for axis, n in enumerate(x.shape) if n != other[name].shape[axis]
        }
        for name, x in first.items()
    }
    with tempfile.TemporaryDirectory(dir=graph.weights.folder) as scratch, torch.no_grad():
        with warnings.catch_warnings(action="ignore"):  # Of what a trace may miss, which we check.
            torch.onnx.export(
                _Call(model, call),
                tuple(first.values()),
                path := f"{scratch}/traced.onnx",
                dynamo=False,
                opset_version=OPSET,
                input_names=list(first),
                dynamic_axes=free,
                training=torch.onnx.TrainingMode.PRESERVE,
            )
        traced = onnx.load(path).graph
    _copy(traced, graph)
    return [each.name for each in traced.output]


def check_alike(ours: np.ndarray, theirs: np.ndarray, precision: str) -> None:
    tolerance = EXACT if precision == FP32 else ROUNDED
    if ours.shape != theirs.shape or not (ours - theirs).std() <= tolerance * theirs.std() + 1e-6:
        raise EmbodiflowError("its graph does not compute what the model does")


class _Call(nn.Module):
    def __init__(self, model: nn.Module, call: Callable[..., Any]) -> None:
        super().__init__()
        self.model, self.call, self.training = model, call, model.training

    def forward(self, *inputs: Tensor) -> Any:
        return self.call(*inputs)


def _copy(traced: onnx.GraphProto, graph: Graph) -> None:
    """With each product and lookup in the graph's own precision."""
    arrays = {each.name: numpy_helper.to_array(each) for each in traced.initializer}
    known = {each.name for each in graph.inputs} | {n for node in graph.nodes for n in node.output}
    graph.inputs += [each for each in traced.input if each.name not in known]
    kept: set[str] = set()
    for node in traced.node:
        if node.op_type == "Identity" and node.input[0] in arrays:  # A weight that is used twice.
            arrays[node.output[0]] = arrays[node.input[0]]
        elif graph.precision != FP32 and _rewrite(node, arrays, graph):
            graph.nodes[-1].output[0] = node.output[0]
        else:
            graph.nodes.append(node)
            kept.update(node.input)
    for name in sorted(kept & arrays.keys()):
        graph.constant(arrays[name], name)


def _rewrite(node: onnx.NodeProto, arrays: Mapping[str, np.ndarray], graph: Graph) -> bool:
    def matrix(place: int) -> bool:
        found = arrays.get(node.input[place], np.empty(0))
        return found.ndim == 2 and found.size >= LEAST_MATRIX and found.dtype == np.float32

    options = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    if node.op_type == "Gather" and matrix(0) and not options.get("axis"):
        graph.rows(arrays[node.input[0]], node.input[1])
        return True
    if node.op_type not in ("MatMul", "Gemm") or not matrix(1) or node.input[0] in arrays:
        return False
    x, weight, *bias = node.input
    plain = options.get("alpha", 1) == options.get("beta", 1) == 1 and not options.get("transA")
    if plain := plain and arrays.keys() >= {*bias}:
        rows = arrays[weight] if options.get("transB") else arrays[weight].T
        graph.linear(x, rows, *(arrays[name] for name in bias))
    return plain
