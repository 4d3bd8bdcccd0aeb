"""A language model in torch: scores that can be differentiated, and an adapter in PEFT's format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from embodiflow.errors import EmbodiflowError
from embodiflow.files import write_json
from embodiflow.learning.architecture import positions
from embodiflow.learning.config import Backbone
from embodiflow.learning.hub import read_settings
from embodiflow.learning.runtime import Runtime
from embodiflow.learning.weights import load_into
from embodiflow.lm.network import Reader
from embodiflow.lm.scoring import Question, Targets, passes
from embodiflow.lm.tree import TokenTree

ADAPTER_CONFIG, ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
# PEFT's options that give the same tensors another meaning.
VARIANTS = ("use_rslora", "use_dora", "alpha_pattern", "rank_pattern", "alora_invocation_tokens")


class LanguageModel(nn.Module, ABC):
    """A `Network` with a frozen backbone, which has no dropout even while the adapter trains."""

    reads_trees: bool
    tokens_per_reader: int

    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__()
        self.runtime, self.context, self.gradient_checkpointing = runtime, positions(model), False
        self.tokens_per_pass = 2048 if runtime.on_gpu else 1024
        self.adapter: dict[str, Any] = {}

    @abstractmethod
    def logits(self, tree: TokenTree, nodes: list[int]) -> Tensor:
        """[node, token], from a fresh pass over the tree."""

    @abstractmethod
    def reader(self) -> Reader: ...

    @abstractmethod
    def _attach(self, rank: int, alpha: float) -> None:
        """Add an adapter whose B matrices are zero."""

    @abstractmethod
    def adapter_weights(self) -> dict[str, Tensor]:
        """Views of each A and B, in the order of the backbone's modules and under their names."""

    @abstractmethod
    def merge_adapter(self) -> None:
        """Fold the adapter into the weights, for inference."""

    def scores(self, questions: Iterable[Question]) -> Iterator[list[Tensor]]:
        """Each answer's mean token log-probability: a vector a question, a list a forward pass.

        When training, differentiate each pass before asking for the next.
        """
        for some in passes(self, questions):
            nodes, picks, lengths = Targets.of(some, tree := TokenTree())
            log_probs = _picked(self.logits(tree, nodes), picks)
            counts = torch.tensor(lengths, device=log_probs.device)
            means = torch.segment_reduce(log_probs, "mean", lengths=counts, unsafe=True)
            yield list(means.split([len(question.answers) for question in some]))

    def attach_adapter(self, rank: int, alpha: float, seed: int = 0) -> None:
        """It starts as no change, and from the same numbers in either form of the model."""
        self.adapter |= {"r": rank, "lora_alpha": alpha}
        self._attach(rank, alpha)
        generator = torch.Generator().manual_seed(seed)
        for key, view in self.adapter_weights().items():
            if ".lora_A." in key:
                uniform = torch.empty(view.shape, device="cpu").uniform_(-1, 1, generator=generator)
                view.copy_(uniform * view.shape[1] ** -0.5)

    def save_adapter(self, folder: Path, base: Backbone) -> None:
        """`base` is where PEFT will look for the backbone."""
        config = {
            "peft_type": "LORA",
            "task_type": "CAUSAL_LM",
            "base_model_name_or_path": base.name,
            "revision": base.revision,
            **self.adapter,
            "target_modules": sorted({key.split(".lora_")[0] for key in self.adapter_weights()}),
        }
        write_json(folder / ADAPTER_CONFIG, config)
        weights = {key: view.clone() for key, view in self._as_saved().items()}
        save_file(weights, folder / ADAPTER_WEIGHTS)

    def load_adapter(self, folder: Path) -> None:
        config = read_settings(folder / ADAPTER_CONFIG)
        plain = config.get("peft_type") == "LORA" and not any(map(config.get, VARIANTS))
        if not (plain and config.get("r") and config.get("lora_alpha")):
            raise EmbodiflowError(f"{folder / ADAPTER_CONFIG} is not that of a plain LoRA adapter")
        self.attach_adapter(config["r"], config["lora_alpha"])
        load_into(self._as_saved(), folder / ADAPTER_WEIGHTS)

    def _as_saved(self) -> dict[str, Tensor]:
        return {f"base_model.model.{key}": view for key, view in self.adapter_weights().items()}


class TorchReader(ABC):
    """A `Reader`, from logits over the whole vocabulary."""

    @abstractmethod
    def _at_tips(self, nodes: list[int]) -> Tensor:
        """The logits at the growing ends of the tree."""

    @abstractmethod
    def _anywhere(self, nodes: list[int]) -> Tensor: ...

    @torch.inference_mode()
    def logits(self, nodes: list[int], tokens: np.ndarray) -> np.ndarray:
        return self._at_tips(nodes)[:, torch.from_numpy(tokens)].float().cpu().numpy()

    @torch.inference_mode()
    def likeliest(self, nodes: list[int], count: int) -> tuple[np.ndarray, np.ndarray]:
        logits = self._at_tips(nodes).float()
        values, tokens = logits.topk(min(count, logits.shape[1]))
        return tokens.cpu().numpy(), values.cpu().numpy()

    @torch.inference_mode()
    def log_probs(self, nodes: list[int], picks: np.ndarray) -> np.ndarray:
        return _picked(self._anywhere(nodes), picks).cpu().numpy()


def _picked(logits: Tensor, picks: np.ndarray) -> Tensor:
    row, token = torch.from_numpy(picks).to(logits.device).T
    return logits.log_softmax(-1, dtype=torch.float32)[row, token]
