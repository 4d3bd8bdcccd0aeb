"""An exported text encoder, from token sequences of any length to vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from embodiflow.learning.padding import groups, rectangle
from embodiflow.portable.graphs import Session, finite

TOKENS_PER_PASS, PADDING = 384, 16  # A pass is fastest while it fits in a core's own cache.


class TextGraph:
    """Its graph gives a vector for each row of a padded batch."""

    def __init__(self, file: Path) -> None:
        self._graph = Session(file)

    def __call__(self, texts: Sequence[Sequence[Sequence[int]]]) -> np.ndarray:
        """Each text's vector: the mean over its windows."""
        windows = [window for text in texts for window in text]
        batches = list(groups(windows, TOKENS_PER_PASS, PADDING))
        parts = [self._graph(*rectangle([windows[i] for i in batch]))[0] for batch in batches]
        vectors = finite(np.concatenate(parts)[np.concatenate(batches).argsort()])
        if len(vectors) == len(texts):
            return vectors
        counts = np.array(list(map(len, texts)))
        return np.add.reduceat(vectors, counts.cumsum() - counts) / counts[:, None].astype(
            "float32"
        )
