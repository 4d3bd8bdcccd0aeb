"""The body of Llama and Qwen2, written with ONNX Runtime's fused kernels."""

import numpy as np
from onnx import TensorProto

from embodiflow.conversion.graph import HIDDEN, Graph
from embodiflow.errors import EmbodiflowError
from embodiflow.lm.fast.decoder import Decoder
from embodiflow.lm.fast.layer import Norm
from embodiflow.lm.fast.lora import Projection


def build_body(graph: Graph, decoder: Decoder) -> list[str]:
    """Returns its outputs: the new nodes' hidden states, and every layer's keys and values."""
    if len(decoder.frequencies) % 8:
        raise EmbodiflowError("its attention heads' width is not a multiple of 16")
    tokens = graph.input("tokens", np.int64, ["new"])
    positions = graph.input("positions", np.int64, ["all"])
    visible = graph.input("visible", bool, ["new", "all"])
    mask = graph.op("Unsqueeze", graph.op("Where", visible, np.float32(0), HIDDEN), [0, 1])
    length = graph.op("Cast", graph.op("Shape", positions), to=TensorProto.INT32)
    lengths = graph.op("Sub", length, np.int32(1)), graph.op("Squeeze", length)
    # The kernel looks up a rotation by a node's number, so the tables have a row for each node.
    depths = graph.op("Unsqueeze", graph.op("Cast", positions, to=TensorProto.FLOAT), [1])
    angles = graph.op("Mul", depths, decoder.frequencies.numpy())
    rotations = graph.op("Cos", angles), graph.op("Sin", angles)

    def project(x: str, projection: Projection) -> str:
        weight, bias = projection.base.weight, projection.base.bias
        return graph.linear(x, weight.numpy(), None if bias is None else bias.numpy())

    def normed(x: str, norm: Norm) -> str:
        return graph.op("SimplifiedLayerNormalization", x, norm.weight.numpy(), epsilon=norm.eps)

    x = graph.op("Unsqueeze", graph.rows(decoder.embeddings.numpy(), tokens), [0])
    presents = []
    for number, layer in enumerate(decoder.layers):
        shape = [1, layer.kv_heads, "old", 2 * len(decoder.frequencies)]
        past = [graph.input(f"past_{part}{number}", np.float32, shape) for part in "kv"]
        qkv = project(normed(x, layer.attention_norm), layer.qkv)
        mixed, *present = graph.ops(
            "com.microsoft.GroupQueryAttention",
            3,
            *(qkv, "", "", *past, *lengths, *rotations, "", mask),
            num_heads=layer.heads,
            kv_num_heads=layer.kv_heads,
            do_rotary=1,
        )
        x = graph.op("Add", x, project(mixed, layer.out))
        both = project(normed(x, layer.mlp_norm), layer.gate_up)
        gate, up = graph.ops("Split", 2, both, axis=-1, num_outputs=2)
        silu = graph.op("com.microsoft.QuickGelu", gate, alpha=1.0)
        x = graph.op("Add", x, project(graph.op("Mul", silu, up), layer.down))
        presents += present
    return [normed(x, decoder.norm), *presents]
