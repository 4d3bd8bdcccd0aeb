"""LoRA on the attention and MLP projections, saved in PEFT's format."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json

TARGETS = ("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj")


class _LoraProduct(torch.autograd.Function):
    """`x Wᵀ + bias + scale · x Aᵀ Bᵀ`, with W frozen.

    Left to autograd, the scaling and the two sums each cost a pass over a full-width tensor.
    Here the low-rank terms are accumulated by the matrix products themselves.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, a: Tensor, b: Tensor, layer: "LoraLinear") -> Tensor:
        a, b = a.to(x.dtype), b.to(x.dtype)
        low = x @ a.T
        ctx.save_for_backward(x, a, b, low)
        ctx.layer = layer
        return layer.base(x).addmm_(low, b.T, alpha=layer.scale)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        x, a, b, low = ctx.saved_tensors
        layer = ctx.layer
        grad_low = (grad @ b).mul_(layer.scale)
        grad_x = (grad @ layer.base.weight).addmm_(grad_low, a) if ctx.needs_input_grad[0] else None
        return grad_x, grad_low.T @ x, grad.T @ (low * layer.scale), None


class LoraLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int, alpha: float) -> None:
        super().__init__()
        self.base, self.alpha, self.scale = base, alpha, alpha / rank
        bound = base.in_features**-0.5
        a = torch.empty(rank, base.in_features, device="cpu").uniform_(-bound, bound)
        self.lora_A = nn.Parameter(a.to(base.weight.device))
        self.lora_B = nn.Parameter(torch.zeros(base.out_features, rank, device=base.weight.device))

    def forward(self, x: Tensor) -> Tensor:
        y = _LoraProduct.apply(x.flatten(0, -2), self.lora_A, self.lora_B, self)
        return y.unflatten(0, x.shape[:-1])

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        weight = self.base.weight
        weight.copy_(weight.float().addmm(self.lora_B, self.lora_A, alpha=self.scale))
        return self.base


def attach(model: nn.Module, rank: int, alpha: float) -> None:
    """Freeze the model, and give each projection an adapter that starts as no change."""
    model.requires_grad_(False)
    targets = [(n, m) for n, m in model.named_modules() if n.rpartition(".")[2] in TARGETS]
    if not targets:
        raise EmbodiflowError("the backbone has no q_proj layers: use a Llama or Qwen-style model")
    for name, module in targets:
        model.set_submodule(name, LoraLinear(module, rank, alpha))


def merge(model: nn.Module) -> None:
    """Fold the adapters into the weights, for inference."""
    for name, layer in _layers(model).items():
        model.set_submodule(name, layer.merged())


def save(model: nn.Module, folder: Path) -> None:
    layer = next(iter(_layers(model).values()))
    config = {"r": len(layer.lora_A), "lora_alpha": layer.alpha, "target_modules": TARGETS}
    write_json(folder / "adapter_config.json", {"peft_type": "LORA", **config})
    save_file({k: p.detach() for k, p in _weights(model).items()}, folder / "adapter_model.safetensors")


def load(model: nn.Module, folder: Path) -> None:
    config = read_json(folder / "adapter_config.json")
    attach(model, config["r"], config["lora_alpha"])
    saved = load_file(folder / "adapter_model.safetensors")
    for key, weight in _weights(model).items():
        weight.detach().copy_(saved[key])


def _layers(model: nn.Module) -> dict[str, LoraLinear]:
    return {n: m for n, m in model.named_modules() if isinstance(m, LoraLinear)}


def _weights(model: nn.Module) -> dict[str, nn.Parameter]:
    named = model.named_parameters()
    return {f"base_model.model.{name}.weight": p for name, p in named if ".lora_" in name}


def base_state(model: nn.Module) -> dict[str, Tensor]:
    """The weights as they were before `attach`."""
    state = model.state_dict()
    return {key.replace(".base.", "."): w for key, w in state.items() if ".lora_" not in key}
