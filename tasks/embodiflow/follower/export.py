"""The instruction follower as an export. Only writing one needs torch."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from embodiflow.encoder import export as encoder_export
from embodiflow.follower import senses
from embodiflow.follower.agent import Follower, Networks
from embodiflow.follower.reading import Floats
from embodiflow.portable.graphs import Session, finite

READER, GROUND, ACT = "reader.onnx", "ground.onnx", "act.onnx"


def load(folder: Path) -> Follower:
    encoder = encoder_export.ExportedEncoder(folder / "encoder")
    vector = lru_cache(10_000)(lambda word: encoder.embed([word])[0])

    def network(file: str) -> Callable[[Floats], Floats]:
        graph = Session(folder / file)
        return lambda values: finite(graph(values)[0])

    def encode(words: list[str]) -> Floats:
        return np.stack(list(map(vector, words)))

    return Follower(Networks(encode, *map(network, (READER, GROUND, ACT))))


def write(trained: Path, folder: Path, precision: str) -> None:
    """Only the encoder is large enough for its precision to matter."""
    import torch

    from embodiflow.conversion.graph import Weights
    from embodiflow.conversion.tracing import write_traced
    from embodiflow.follower.model import FollowerModel

    model, weights = FollowerModel.load(trained), Weights(folder)
    encoder_export.write(trained / "encoder", folder / "encoder", precision, with_head=False)
    width = model.reader.sizes["word_size"]
    for file, network, shapes in (
        (READER, model.reader, [(2, width), (5, width)]),
        (GROUND, model.policy.ground, [(senses.TASK_SIZE,)] * 2),
        (ACT, model.policy.act, [(senses.SIZE,)] * 2),
    ):
        write_traced(weights, file, network, [{"values": torch.randn(shape)} for shape in shapes])
