"""One vector from a text's hidden states, in the way that a sentence-transformers model states."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.hub import WEIGHTS, read_settings
from embodiflow.learning.weights import load_into

# Each mode, by the switch that stands for it in the older form of a Pooling module's settings.
MODES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


def reads_first_only(modes: Sequence[str], skip: int) -> bool:
    return list(modes) == ["cls"] and not skip


def pool_states(states: Tensor, real: Tensor, modes: Sequence[str], skip: int) -> Tensor:
    """The vectors of all `modes` joined, over the real tokens after the first `skip`."""
    if reads_first_only(modes, skip):
        return states[:, 0]
    places = torch.arange(real.shape[1], device=real.device)
    counted = real & (places >= (real.sum(1, keepdim=True) - 1).clamp(max=skip))
    return torch.cat([pool(states, counted, mode) for mode in modes], 1)


def pool(states: Tensor, counted: Tensor, mode: str) -> Tensor:
    """[text, token, width] to [text, width], over the tokens that are `counted`."""
    places = torch.arange(1, counted.shape[1] + 1, device=counted.device) * counted
    if mode in ("cls", "lasttoken"):
        chosen = (counted.int() if mode == "cls" else places).argmax(1)
        return states[torch.arange(states.shape[0]), chosen]
    if mode == "max":
        return states.masked_fill(~counted[..., None], -torch.inf).amax(1)
    weights = places if mode == "weightedmean" else counted
    total = weights.sum(1, keepdim=True)
    shares = weights / (total.sqrt() if mode == "mean_sqrt_len_tokens" else total)
    return (states * shares[..., None]).sum(1)


@dataclass(frozen=True)
class Recipe:
    """How a backbone is meant to embed a text. The defaults are for one that does not say."""

    modes: Sequence[str] = ("mean",)
    prompt: str = ""
    include_prompt: bool = True
    lower_case: bool = False
    max_tokens: int | None = None
    steps: Sequence[dict[str, Any]] = ()  # The Dense and Normalize modules after the pooling.
    chat: dict[str, Any] | None = None  # The template's options, if a text is a chat message.

    def layers(self) -> nn.Sequential:
        """The steps, with weights that are yet to be loaded."""
        return nn.Sequential(*(_Dense(s) if s["type"] == "Dense" else _Unit() for s in self.steps))

    def width(self, hidden_size: int) -> int:
        sizes = [step["out_features"] for step in self.steps if step["type"] == "Dense"]
        return sizes[-1] if sizes else hidden_size * len(self.modes)


def read_recipe(folder: Path | None) -> tuple[Recipe, nn.Sequential]:
    """A backbone's recipe, and its steps with their weights."""
    if not folder or not (folder / "modules.json").exists():
        return Recipe(), nn.Sequential()
    pooling: dict[str, Any] = {}
    steps, paths = [], []
    for module in read_settings(folder / "modules.json")[1:]:
        kind, path = module["type"].rpartition(".")[2], folder / module["path"]
        if kind == "Pooling":
            pooling = read_settings(path / "config.json")
        elif kind in ("Dense", "Normalize"):
            settings = read_settings(path / "config.json") if kind == "Dense" else {}
            steps.append({**settings, "type": kind})
            paths.append(path / WEIGHTS)
        elif kind != "Dropout":
            raise EmbodiflowError(
                f"{folder} has a {kind} module; only Pooling, Dense and Normalize can be followed"
            )
    if steps and steps[-1]["type"] == "Normalize":
        steps.pop()  # It changes no cosine, and our head scales its input for itself.
    reading = _optional(folder / "sentence_bert_config.json")
    prompts = _optional(folder / "config_sentence_transformers.json")
    chat = (reading.get("processing_kwargs") or {}).get("chat_template", {})
    recipe = Recipe(
        _modes(pooling, folder),
        (prompts.get("prompts") or {}).get(prompts.get("default_prompt_name")) or "",
        pooling.get("include_prompt", True),
        reading.get("do_lower_case", False),
        reading.get("max_seq_length"),
        steps,
        chat if "message" in reading.get("modality_config", ()) else None,
    )
    layers = recipe.layers()
    for layer, path in zip(layers, paths, strict=False):
        if tensors := layer.state_dict():
            load_into(tensors, path)
    return recipe, layers


def _optional(path: Path) -> dict[str, Any]:
    return read_settings(path) if path.exists() else {}


def _modes(pooling: dict[str, Any], folder: Path) -> list[str]:
    switched = [mode for switch, mode in MODES.items() if pooling.get(switch)]
    named = pooling.get("pooling_mode") or switched or "mean"
    modes = [named] if isinstance(named, str) else list(named)
    if unknown := set(modes) - set(MODES.values()):
        raise EmbodiflowError(f"{folder} asks for an unknown pooling, {unknown.pop()}")
    return modes


class _Unit(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return F.normalize(x)


class _Dense(nn.Module):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        sizes = settings["in_features"], settings["out_features"]
        self.linear = nn.Linear(*sizes, bias=settings.get("bias", True))
        path = settings.get("activation_function", "torch.nn.Tanh")
        activation = getattr(nn, path.rpartition(".")[2], None)
        if not path.startswith("torch.nn.") or not isinstance(activation, type):
            raise EmbodiflowError(f"a Dense module's activation, {path}, is not one of torch.nn")
        self.activation = activation()
        self.residual: nn.Module | None = None
        if settings.get("use_residual"):
            self.residual = nn.Identity() if sizes[0] == sizes[1] else nn.Linear(*sizes, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        y = self.activation(self.linear(x))
        return y + self.residual(x) if self.residual else y
