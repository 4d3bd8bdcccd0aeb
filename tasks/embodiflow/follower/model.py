"""The follower's folder: an instruction encoder, the reader trained on it, and the policy."""

import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn

from embodiflow.encoder.model import InstructionEncoder
from embodiflow.follower.agent import Follower, Networks
from embodiflow.follower.policy import Policy
from embodiflow.follower.reader import Reader
from embodiflow.follower.reading import Floats
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import finite
from embodiflow.learning.weights import load_into

NAME = "instruction-follower"
KEPT_WORDS = 10_000


@dataclass
class FollowerModel:
    encoder: InstructionEncoder
    reader: Reader
    policy: Policy

    @classmethod
    def load(cls, folder: Path) -> "FollowerModel":
        reader = Reader(**read_manifest(folder, NAME)["reader"])
        load_into(reader.state_dict(), folder / "reader.safetensors")
        encoder = InstructionEncoder.load(folder / "encoder")
        return cls(encoder, reader, Policy.load(folder / "policy"))

    def save(self, folder: Path, encoder: Path) -> None:
        """With a copy of the very encoder that the reader was trained on."""
        shutil.copytree(encoder, folder / "encoder", dirs_exist_ok=True)
        self.policy.save(folder / "policy")
        save_file(self.reader.state_dict(), folder / "reader.safetensors")
        backbone = asdict(self.encoder.backbone)
        write_manifest(folder, NAME, backbone=backbone, reader=self.reader.sizes)

    def follower(self) -> Follower:
        # One word at a time, so that its vector never depends on what else was asked.
        vector = lru_cache(KEPT_WORDS)(lambda word: word_vectors(self.encoder, [word])[0])
        label, ground, act = map(on_arrays, (self.reader, self.policy.ground, self.policy.act))
        return Follower(Networks(lambda ws: np.stack([vector(w) for w in ws]), label, ground, act))


@torch.inference_mode()
def word_vectors(encoder: InstructionEncoder, words: list[str]) -> Floats:
    """From below the encoder's head, which keeps too little of what a single word means."""
    return finite(encoder.pooled(words)).cpu().numpy()


def on_arrays(network: nn.Module) -> Callable[[Floats], Floats]:
    @torch.inference_mode()
    def forward(values: Floats) -> Floats:
        return finite(network(torch.from_numpy(values))).numpy()

    return forward
