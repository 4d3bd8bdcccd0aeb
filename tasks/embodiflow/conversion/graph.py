"""Building ONNX graphs, whose matrices go into one shared file in the chosen precision."""

import hashlib
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Both 8-bit forms also round each token's activations to 8 bits, whatever else is in its batch.
INT8 = "int8"  # A scale for each row. It has the fastest products.
INT8_BLOCKS = "int8-blocks"  # A scale for each block of a row, which keeps outliers apart.
FP32 = "fp32"
BLOCK = 64
SAFE_WEIGHT = 64  # With a larger one, the fastest product overflows on x86 without VNNI.
ZERO = np.uint8(128)  # As an unsigned 8-bit number.
HIDDEN = np.float32(-1e30)  # What is added to the score of a key that a token may not see.
OPSET, IR_VERSION = 20, 10
WEIGHTS = "weights.bin"
PAGE = 4096  # A tensor that starts on a page can be mapped into memory. A smaller one is inline.

Shape = Sequence[int | str]


class Weights:
    """A folder's file of weights. It holds equal tensors once, as for tied embeddings."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._offsets = folder, dict[bytes, int]()
        folder.mkdir(parents=True, exist_ok=True)

    def tensor(self, name: str, array: np.ndarray) -> onnx.TensorProto:
        if array.nbytes < PAGE:
            return numpy_helper.from_array(array, name)
        data = np.ascontiguousarray(array).data
        if (digest := hashlib.sha256(data).digest()) not in self._offsets:
            with (self.folder / WEIGHTS).open("ab") as file:
                file.write(bytes(-file.tell() % PAGE))
                self._offsets[digest] = file.tell()
                file.write(data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = onnx.TensorProto(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": WEIGHTS, "offset": self._offsets[digest], "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor


class Graph:
    """Values are known by their names. An array or a list in a value's place is a constant."""

    def __init__(self, weights: Weights, precision: str) -> None:
        self.weights, self.precision = weights, precision
        self.inputs: list[onnx.ValueInfoProto] = []
        self.nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = (f"v{number}" for number in count())
        self._rounded: dict[str, tuple[str, str]] = {}

    def input(self, name: str, dtype: Any, shape: Shape) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any, name: str = "") -> str:
        tensor = self.weights.tensor(name or next(self._names), np.asarray(value))
        self._constants.append(tensor)
        return str(tensor.name)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, outputs: int, *inputs: Any, **attributes: Any) -> list[str]:
        """A node with several outputs. ONNX Runtime's own kinds start with `com.microsoft.`."""
        domain, _, kind = kind.rpartition(".")
        given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        names = [next(self._names) for _ in range(outputs)]
        self.nodes.append(helper.make_node(kind, given, names, domain=domain, **attributes))
        return names

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """`x Wᵀ + bias`."""
        outputs, inputs = weight.shape
        if self.precision == INT8:
            rounded, largest = self._rounded_rows(x)
            numbers, scales = _rounded(weight, SAFE_WEIGHT)
            operands = rounded, numbers.T, largest, scales / 127, ZERO
            y = self.op("com.microsoft.MatMulIntegerToFloat", *operands)
        elif self.precision == INT8_BLOCKS:
            sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK}
            y = self.op("com.microsoft.MatMulNBits", x, *_blocks(weight), **sizes, accuracy_level=4)
        else:
            y = self.op("com.microsoft.FusedMatMul", x, weight, transB=1)
        return y if bias is None else self.op("Add", y, bias)

    def rows(self, table: np.ndarray, indices: str) -> str:
        """`table[indices]`."""
        if self.precision == FP32:
            return self.op("Gather", table, indices)
        numbers, scales = (self.op("Gather", each, indices) for each in _blocks(table))
        signed = self.op("DequantizeLinear", numbers, np.float32(1), ZERO)
        blocks = self.op("Mul", signed, self.op("Unsqueeze", scales, [-1]))
        shape = self.op("Concat", self.op("Shape", indices), [-1], axis=0)
        return self.op("Slice", self.op("Reshape", blocks, shape), [0], [table.shape[1]], [-1])

    def save(self, file: str, outputs: Sequence[str]) -> None:
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self.nodes, file, self.inputs, results, self._constants)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        (self.weights.folder / file).write_bytes(model.SerializeToString())

    def _rounded_rows(self, x: str) -> tuple[str, str]:
        """`x` in 8 bits, and each row's largest size. Products with the same input share them."""
        if x not in self._rounded:
            largest = self.op("ReduceMax", self.op("Abs", x), [-1])
            shares = self.op("Div", x, largest)
            self._rounded[x] = self.op("QuantizeLinear", shares, np.float32(1 / 127), ZERO), largest
        return self._rounded[x]


def _rounded(values: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers from `-most` to `most`, and a scale for each vector along the last axis."""
    scales = np.abs(values).max(-1).clip(1e-30) / np.float32(most)
    return np.rint(values / scales[..., None]).astype(np.int8), scales


def _blocks(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As MatMulNBits has them: [row, block, number] and [row, block]."""
    whole = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % BLOCK)))
    numbers, scales = _rounded(whole.reshape(len(matrix), -1, BLOCK), 127)
    return numbers.view(np.uint8) ^ ZERO, scales
