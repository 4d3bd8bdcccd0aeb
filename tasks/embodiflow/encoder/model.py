"""A text encoder and its own pooling, then Linear(256), GELU, Linear(size) and LayerNorm."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.texts import TextFormat, each_once
from embodiflow.errors import EmbodiflowError
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.pooling import Recipe, read_recipe
from embodiflow.learning.runtime import Runtime, finite
from embodiflow.learning.text_encoder import TextEncoder
from embodiflow.learning.weights import load_into
from embodiflow.learning.windows import Window

NAME = "instruction-encoder"
HIDDEN_SIZE = 256
SHALLOW = 6  # Layers.


class InstructionEncoder(nn.Module):
    def __init__(
        self, model: Any, tokenizer: Any, recipe: Recipe, size: int, backbone: Backbone
    ) -> None:
        super().__init__()
        self.tokenizer, self.recipe, self.size, self.backbone = tokenizer, recipe, size, backbone
        self.runtime = Runtime.detect()
        self.body = TextEncoder(model, self.runtime)
        self.window, prompt = Window.of(tokenizer, model, recipe.max_tokens), recipe.prompt
        if recipe.chat is not None:
            self.window, prompt = self.window.as_chat(tokenizer, recipe.prompt, recipe.chat), ""
        self.format = TextFormat(self.window, prompt, recipe.lower_case)
        self.head: Any = nn.Sequential(
            nn.Linear(recipe.width(self.body.width), HIDDEN_SIZE),
            nn.GELU(),
            nn.Linear(HIDDEN_SIZE, size),
            nn.LayerNorm(size),
        )
        self.steps = recipe.layers().requires_grad_(False)
        self.to(self.runtime.device).eval()

    @classmethod
    def create(
        cls, config: EncoderConfig, corpus: Sequence[str], seed: int
    ) -> "InstructionEncoder":
        """The backbone with a fresh head. Only its top layers and the head can learn."""
        encoder = cls._pretrained(backbones.pin(config.backbone), config.size, corpus, seed)
        depth = encoder.body.model.config.get_text_config().num_hidden_layers
        if (layers := config.trainable_layers) is None:
            # The upper layers of a deep sentence encoder have all but lost the order of the words.
            layers = depth // 2 if depth > SHALLOW else min(2, depth)
        if layers > depth:
            raise EmbodiflowError(f"encoder.trainable_layers: {config.backbone.name} has {depth}")
        encoder.body.train_only_top(layers)
        return encoder

    @classmethod
    def _pretrained(
        cls, backbone: Backbone, size: int, corpus: Iterable[str] = (), seed: int = 0
    ) -> "InstructionEncoder":
        model, tokenizer = backbones.load(backbone, causal=False, corpus=corpus)
        recipe, steps = read_recipe(backbones.folder_of(backbone))
        torch.manual_seed(seed)
        encoder = cls(model, tokenizer, recipe, size, backbone)
        encoder.steps.load_state_dict(steps.state_dict())
        return encoder

    @classmethod
    def load(cls, folder: Path) -> "InstructionEncoder":
        manifest = read_manifest(folder, NAME)
        model, tokenizer = backbones.load(Backbone(str(folder.absolute() / "bert")), causal=False)
        recipe, backbone = Recipe(**manifest["recipe"]), Backbone(**manifest["backbone"])
        encoder = cls(model, tokenizer, recipe, manifest["size"], backbone)
        load_into(encoder._above_body(), folder / "head.safetensors")
        encoder.body.freeze()
        return encoder.requires_grad_(False)

    def save(self, folder: Path) -> None:
        self.body.model.save_pretrained(folder / "bert")
        self.tokenizer.save_pretrained(folder / "bert")
        save_file(self._above_body(), folder / "head.safetensors")
        backbone, recipe = asdict(self.backbone), asdict(self.recipe)
        write_manifest(folder, NAME, backbone=backbone, size=self.size, recipe=recipe)

    def _above_body(self) -> dict[str, Tensor]:
        return self.head.state_dict() | self.steps.state_dict(prefix="steps.")

    @torch.no_grad()
    def start_from(self, pooled: Tensor) -> None:
        """Make the head a plain projection on the main directions of these pooled vectors.

        A random head learns only what tells the training tasks apart, and loses what the backbone
        knows of others. GELU(x) - GELU(-x) is x, so two hidden units carry each direction.
        """
        first, _, second, _ = self.head
        width, mean = pooled.shape[1], pooled.mean(0)
        kept = min(self.size, HIDDEN_SIZE // 2, width)
        directions = torch.linalg.eigh((pooled - mean).T.cov()).eigenvectors[:, -kept:].T
        # Either sign is an eigenvector, and builds of LAPACK choose differently.
        directions *= directions.gather(1, directions.abs().argmax(1, keepdim=True)).sign()
        directions = directions / ((pooled - mean) @ directions.T).std()
        first.weight[: 2 * kept] = torch.cat([directions, -directions])
        first.bias[: 2 * kept] = -first.weight[: 2 * kept] @ mean
        second.weight[:kept], second.bias[:kept] = 0, 0
        second.weight[:kept, : 2 * kept] = torch.cat([torch.eye(kept), -torch.eye(kept)], 1)

    @property
    def skip(self) -> int:
        """How many tokens at the start of a window the pooling leaves out."""
        return 0 if self.recipe.include_prompt else self.format.prompt_length(self.tokenizer)

    def pooled(self, texts: Sequence[str]) -> Tensor:
        """The backbone's own vector for each text. A long text is read in several windows."""
        windows = self.format.windows(self.tokenizer, texts)
        return self.steps(self.body(windows, self.recipe.modes, skip=self.skip)).float()

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.head(self.pooled(texts))

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return each_once(lambda some: finite(self(some)).cpu().numpy(), texts, self.size)

    def untrained_backbone(self) -> Callable[[Sequence[str]], np.ndarray]:
        """The baseline: the backbone's own vectors, as they were before training."""
        original = self._pretrained(self.backbone, self.size)
        original.tokenizer, original.head = self.tokenizer, nn.Sequential()
        return original.embed
