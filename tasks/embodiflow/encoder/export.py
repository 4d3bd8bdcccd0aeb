"""The instruction encoder as an export. Only writing one needs torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from embodiflow.encoder.texts import TextFormat, each_once
from embodiflow.files import read_json, write_json
from embodiflow.learning.windows import Window
from embodiflow.portable.graphs import Session
from embodiflow.portable.text import TextGraph
from embodiflow.portable.tokenizer import Tokenizer

BODY, HEAD, SETTINGS = "body.onnx", "head.onnx", "encoder.json"


class ExportedEncoder:
    def __init__(self, folder: Path) -> None:
        saved = read_json(folder / SETTINGS)
        self.size: int = saved["size"]
        self._format = TextFormat(Window(*saved["window"]), saved["prompt"], saved["lower_case"])
        self._tokenizer = Tokenizer(folder)
        self._body, self._head = TextGraph(folder / BODY), Session(folder / HEAD)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return each_once(self._vectors, texts, self.size)

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        return self._head(self._body(self._format.windows(self._tokenizer, texts)))[0]


def write(trained: Path, folder: Path, precision: str, with_head: bool = True) -> None:
    """Without its head, it gives the vectors of `InstructionEncoder.pooled`."""
    import torch

    from embodiflow.conversion.graph import Weights
    from embodiflow.conversion.naming import naming
    from embodiflow.conversion.text import write_text_encoder, write_tokenizer
    from embodiflow.conversion.tracing import write_traced
    from embodiflow.encoder.model import InstructionEncoder

    encoder, weights = InstructionEncoder.load(trained), Weights(folder)
    body, format, modes = encoder.body, encoder.format, encoder.recipe.modes
    with naming(encoder.backbone):
        write_tokenizer(encoder.tokenizer, folder)
        write_text_encoder(weights, BODY, precision, body, format.window, modes, skip=encoder.skip)
        examples = [{"pooled": torch.randn(rows, body.width * len(modes))} for rows in (2, 3)]
        above = torch.nn.Sequential(encoder.steps, *[encoder.head] * with_head)
        write_traced(weights, HEAD, above, examples)
    size = encoder.size if with_head else encoder.recipe.width(body.width)
    write_json(folder / SETTINGS, {"size": size, **vars(format)})
