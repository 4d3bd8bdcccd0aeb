"""The encoder beside sentence-transformers, on the same backbone and in the same precision."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from embodiflow.bench.timing import Row, rate
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.learning.config import Backbone


def saved(backbone: Backbone, instructions: Sequence[str], folder: Path) -> Path:
    """An encoder whose head is untrained, which changes nothing of its speed."""
    config = EncoderConfig(1, 1, 1.0, backbone, 2, 128, 1.0, 0, 1, 0.0)
    InstructionEncoder.create(config, instructions, seed=0).save(folder)
    return folder


def embed(folder: Path, instructions: Sequence[str]) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    texts = [f"{text} {number}" for number in range(4) for text in dict.fromkeys(instructions)]
    encoder = InstructionEncoder.load(folder)
    peer = SentenceTransformer(f"{folder}/bert", model_kwargs={"dtype": encoder.runtime.dtype})
    batch_size = 512 if encoder.runtime.on_gpu else 32
    ours = rate(lambda: len(encoder.embed(texts)))
    theirs = rate(lambda: len(peer.encode(texts, batch_size=batch_size)))
    yield Row("embed", "texts/s", ours, theirs, "sentence-transformers")
