"""Frozen projections with LoRA adapters. Projections of one input run as one matrix product."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.learning.runtime import Runtime


class Frozen:
    """A matrix that never changes, so a CPU can lay it out once rather than at every product."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.weight, self.bias = weight, bias
        self._lays_out = (
            weight.is_cpu
            and weight.dtype == torch.bfloat16
            and torch.backends.mkldnn.is_available()
            and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        )
        self._laid_out: dict[bool, Tensor] = {}

    def product(self, x: Tensor, backwards: bool = False) -> Tensor:
        weight, bias = (self.weight.T, None) if backwards else (self.weight, self.bias)
        if not self._lays_out:
            return F.linear(x, weight, bias)
        if backwards not in self._laid_out:
            self._laid_out[backwards] = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous())
        return torch.ops.mkldnn._linear_pointwise(
            x, self._laid_out[backwards], bias, "none", [], ""
        )

    def __call__(self, x: Tensor, a: Tensor | None = None, b: Tensor | None = None) -> Tensor:
        """`x Wᵀ + bias`, plus `x Aᵀ Bᵀ` if they are given."""
        if a is None and not x.requires_grad:
            return self.product(x)
        return _Product.apply(self, x, a, b)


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


class Projection(nn.Module):
    """Linear layers side by side, each with an adapter of its own."""

    blocks: Tensor

    def __init__(self, parts: Mapping[str, nn.Linear], runtime: Runtime) -> None:
        super().__init__()
        self.sizes = {name: part.out_features for name, part in parts.items()}

        def stacked(field: str) -> Tensor:
            tensors = [getattr(part, field).detach() for part in parts.values()]
            return torch.cat(tensors).to(runtime.device, runtime.dtype)

        has_bias = next(iter(parts.values())).bias is not None
        self.base = Frozen(stacked("weight"), stacked("bias") if has_bias else None)
        self.adapted = False

    def attach(self, rank: int, alpha: float) -> None:
        """Add adapters that start as no change."""
        (outputs, inputs), device = self.base.weight.shape, self.base.weight.device
        a = torch.empty(len(self.sizes) * rank, inputs, device="cpu").uniform_(-1, 1) * inputs**-0.5
        self.lora_A = nn.Parameter(a.to(device))
        self.lora_B = nn.Parameter(torch.zeros(outputs, rank, device=device))
        # Spreads B into a block-diagonal matrix, so that each part reads its own rows of A.
        ones = (torch.ones(size, 1, device=device) for size in self.sizes.values())
        self.register_buffer("blocks", alpha / rank * torch.block_diag(*ones)[..., None], False)
        self.adapted = True

    def adapters(self) -> dict[str, Tensor]:
        """Views of each part's own A and B."""
        a_parts = self.lora_A.detach().chunk(len(self.sizes))
        b_parts = self.lora_B.detach().split(list(self.sizes.values()))
        return {
            f"{name}.lora_{letter}.weight": part
            for name, *pair in zip(self.sizes, a_parts, b_parts, strict=True)
            for letter, part in zip("AB", pair, strict=True)
        }

    @torch.no_grad()
    def merge(self) -> None:
        """Fold the adapters into the weights, for inference."""
        weight = self.base.weight
        merged = weight.float().addmm(self._spread(), self.lora_A).to(weight.dtype)
        self.base, self.adapted = Frozen(merged, self.base.bias), False
        del self.lora_A, self.lora_B

    def forward(self, x: Tensor) -> Tensor:
        if not self.adapted:
            return self.base(x)
        return self.base(x, self.lora_A.to(x.dtype), self._spread().to(x.dtype))

    def _spread(self) -> Tensor:
        return (self.lora_B[:, None] * self.blocks).flatten(1)
