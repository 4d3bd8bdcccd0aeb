"""How alike texts are: TF-IDF of letter groups, which serves misspellings and Chinese alike."""

from collections.abc import Sequence
from functools import cache

import numpy as np

SIZES = (3, 4, 5)


class TextIndex:
    """It needs only numpy, since an exported interpreter has neither scikit-learn nor scipy."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._ids: dict[str, int] = {}
        self.size = len(texts)

        @cache
        def ids(word: str) -> list[int]:
            return [self._ids.setdefault(group, len(self._ids)) for group in _groups(word)]

        each = [np.array([i for w in text.lower().split() for i in ids(w)], int) for text in texts]
        owners = np.repeat(np.arange(self.size), [len(found) for found in each])
        pairs, counts = np.unique(np.concatenate(each) * self.size + owners, return_counts=True)
        groups, self._texts = np.divmod(pairs, self.size)
        spread = np.bincount(groups)
        self._starts = np.concatenate([[0], spread.cumsum()])
        self._rarity = 1 + np.log((1 + self.size) / (1 + spread))
        weights = (1 + np.log(counts)) * self._rarity[groups]
        self._weights = weights / np.sqrt(np.bincount(self._texts, weights**2))[self._texts]

    def similarities(self, text: str) -> np.ndarray:
        """The cosine with each text of the index."""
        groups = (group for word in text.lower().split() for group in _groups(word))
        if not (known := [self._ids[group] for group in groups if group in self._ids]):
            return np.zeros(self.size)
        ids, counts = np.unique(known, return_counts=True)
        weights = (1 + np.log(counts)) * self._rarity[ids]
        parts = [slice(self._starts[each], self._starts[each + 1]) for each in ids]
        products = [self._weights[part] * w for part, w in zip(parts, weights, strict=True)]
        texts = np.concatenate([self._texts[part] for part in parts])
        return np.bincount(texts, np.concatenate(products), self.size) / np.linalg.norm(weights)


def _groups(word: str) -> list[str]:
    word = f" {word} "
    return [word[at : at + size] for size in SIZES for at in range(len(word) - size + 1)]
