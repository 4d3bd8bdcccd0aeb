"""Frozen projections with LoRA adapters. Projections of one input run as one matrix product."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from embodiflow.learning.frozen import Frozen
from embodiflow.learning.runtime import Runtime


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
        (outputs, inputs), device = self.base.weight.shape, self.base.weight.device
        self.lora_A = nn.Parameter(torch.zeros(len(self.sizes) * rank, inputs, device=device))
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
