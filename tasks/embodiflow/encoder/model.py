"""BERT, mean pooling that ignores padding, Linear(256), GELU, Linear(size), LayerNorm."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from embodiflow.encoder.config import EncoderConfig
from embodiflow.errors import EmbodiflowError
from embodiflow.learning import backbones
from embodiflow.learning.bert import check_bert, encode, freeze, in_batches
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import Runtime, finite

NAME = "instruction-encoder"
HIDDEN_SIZE = 256
MAX_CHARACTERS = 10_000


class InstructionEncoder(nn.Module):
    def __init__(self, bert: Any, tokenizer: Any, size: int, backbone: Backbone) -> None:
        super().__init__()
        self.bert, self.tokenizer, self.size, self.backbone = bert, tokenizer, size, backbone
        self.head: Any = nn.Sequential(
            nn.Linear(bert.config.hidden_size, HIDDEN_SIZE),
            nn.GELU(),
            nn.Linear(HIDDEN_SIZE, size),
            nn.LayerNorm(size),
        )
        self.runtime = Runtime.detect()
        self.to(self.runtime.device).eval()

    @classmethod
    def create(
        cls, config: EncoderConfig, corpus: Sequence[str], seed: int
    ) -> "InstructionEncoder":
        """The backbone with a fresh head. Only its top layers and the head can learn."""
        backbone = backbones.pin(config.backbone)
        bert, tokenizer = backbones.load(backbone, causal=False, corpus=corpus)
        check_bert(bert, backbone.name)
        layers = bert.requires_grad_(False).encoder.layer
        if (frozen := len(layers) - config.trainable_layers) < 0:
            raise EmbodiflowError(f"encoder.trainable_layers: {backbone.name} has {len(layers)}")
        layers[frozen:].requires_grad_(True)
        torch.manual_seed(seed)
        return cls(bert, tokenizer, config.size, backbone)

    @classmethod
    def load(cls, folder: Path) -> "InstructionEncoder":
        manifest = read_manifest(folder, NAME)
        bert, tokenizer = backbones.load(Backbone(str(folder.absolute() / "bert")), causal=False)
        encoder = cls(bert, tokenizer, manifest["size"], Backbone(**manifest["backbone"]))
        encoder.head.load_state_dict(load_file(folder / "head.safetensors"))
        freeze(encoder.bert, encoder.runtime)
        return encoder.requires_grad_(False)

    def save(self, folder: Path) -> None:
        self.bert.save_pretrained(folder / "bert")
        self.tokenizer.save_pretrained(folder / "bert")
        save_file(self.head.state_dict(), folder / "head.safetensors")
        write_manifest(folder, NAME, backbone=asdict(self.backbone), size=self.size)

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
        directions = directions / ((pooled - mean) @ directions.T).std()
        first.weight[: 2 * kept] = torch.cat([directions, -directions])
        first.bias[: 2 * kept] = -first.weight[: 2 * kept] @ mean
        second.weight[:kept], second.bias[:kept] = 0, 0
        second.weight[:kept, : 2 * kept] = torch.cat([torch.eye(kept), -torch.eye(kept)], 1)

    def pooled(self, texts: Sequence[str]) -> Tensor:
        """The mean of BERT's last hidden states over each text's own tokens."""

        def mean(tokens: Tensor, real: Tensor) -> Tensor:
            shares = real / real.sum(1, keepdim=True)
            return (encode(self.bert, tokens, real) * shares[..., None]).sum(1)

        return in_batches(mean, self._tokenize(texts), self.runtime)

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.head(self.pooled(texts))

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return np.zeros((0, self.size), np.float32)
        rows: dict[str, int] = {}
        order = [rows.setdefault(text, len(rows)) for text in texts]
        return finite(self(list(rows))).cpu().numpy()[order]

    def untrained_backbone(self) -> Callable[[Sequence[str]], np.ndarray]:
        """The baseline: mean pooling of the backbone as it was before training."""
        bert, _ = backbones.load(self.backbone, causal=False)
        original = InstructionEncoder(bert, self.tokenizer, self.size, self.backbone)
        original.head = nn.Sequential()
        return original.embed

    def _tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        limit = self.bert.config.max_position_embeddings
        for text in texts:
            if not text.strip() or len(text) > MAX_CHARACTERS:
                raise EmbodiflowError(
                    f"a text has {len(text.strip())} characters; it needs 1 to {MAX_CHARACTERS}"
                )
        options = {"return_attention_mask": False, "return_token_type_ids": False}
        sequences = self.tokenizer(list(texts), split_special_tokens=True, **options)["input_ids"]
        for text, tokens in zip(texts, sequences, strict=True):
            if len(tokens) > limit:
                raise EmbodiflowError(
                    f"{text[:40]!r}… has {len(tokens)} tokens; the limit is {limit}"
                )
        return sequences
