"""Products with a matrix that never changes, and with low-rank terms added to it."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F


class Frozen:
    """A CPU can lay it out once, rather than at every product."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.weight, self.bias = weight, bias
        self._most_rows = _rows_worth_a_layout(weight)
        self._laid_out: dict[bool, Tensor] = {}

    def product(self, x: Tensor, backwards: bool = False, gelu: bool = False) -> Tensor:
        weight, bias = (self.weight.T, None) if backwards else (self.weight, self.bias)
        if torch.jit.is_tracing() or x.shape[:-1].numel() > self._most_rows:
            y = F.linear(x, weight, bias)
            return F.gelu(y) if gelu else y
        if backwards not in self._laid_out:
            self._laid_out[backwards] = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous())
        after = "gelu" if gelu else "none"
        return torch.ops.mkldnn._linear_pointwise(
            x, self._laid_out[backwards], bias, after, [], "none"
        )

    def __call__(self, x: Tensor, a: Tensor | None = None, b: Tensor | None = None) -> Tensor:
        """`x Wᵀ + bias`, plus `x Aᵀ Bᵀ` if they are given."""
        if a is None and not x.requires_grad:
            return self.product(x)
        return _Product.apply(self, x, a, b)


def _rows_worth_a_layout(weight: Tensor) -> float:
    """In fp32 it makes a product of few rows two or three times as fast, and a large one slower."""
    if not weight.is_cpu or not torch.backends.mkldnn.is_available():
        return -1
    if weight.dtype == torch.float32:
        return 256
    return torch.inf if torch.ops.mkldnn._is_mkldnn_bf16_supported() else -1


class _Product(torch.autograd.Function):
    """The low-rank terms are added by the matrix products themselves, forwards and backwards."""

    @staticmethod
    def forward(ctx: Any, frozen: Frozen, x: Tensor, a: Tensor | None, b: Tensor | None) -> Tensor:
        ctx.frozen, y = frozen, frozen.product(x)
        if a is None or b is None:
            return y
        low = x @ a.T
        ctx.save_for_backward(x, a, b, low)
        return y.addmm_(low, b.T)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor, Tensor | None, Tensor | None]:
        grad_x = ctx.frozen.product(grad, backwards=True)
        if not (saved := ctx.saved_tensors):
            return None, grad_x, None, None
        x, a, b, low = saved
        grad_low = grad @ b
        return None, grad_x.addmm_(grad_low, a), grad_low.T @ x, (low.T @ grad).T
