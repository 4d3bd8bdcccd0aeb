"""The encoder beside sentence-transformers, on the same backbone and in the same precision."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from embodiflow.bench.timing import Row, rate
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.learning.config import Backbone


def embed(backbone: Backbone, instructions: Sequence[str]) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    config = EncoderConfig(1, 1, 1.0, backbone, 2, 128, 1.0, 0, 1, 0.0)
    texts = [f"{text} {number}" for number in range(4) for text in dict.fromkeys(instructions)]
    with tempfile.TemporaryDirectory() as folder:
        InstructionEncoder.create(config, texts, seed=0).save(Path(folder))
        encoder = InstructionEncoder.load(Path(folder))
        peer = SentenceTransformer(f"{folder}/bert", model_kwargs={"dtype": encoder.runtime.dtype})
    batch_size = 512 if encoder.runtime.on_gpu else 32
    ours = rate(lambda: len(encoder.embed(texts)))
    theirs = rate(lambda: len(peer.encode(texts, batch_size=batch_size)))
    yield Row("embed", "texts/s", ours, theirs, "sentence-transformers")
