"""How alike two texts are, or two sets. An exported interpreter has only numpy to do it with."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

SIZES = (3, 4, 5)


class TextIndex:
    """TF-IDF of letter groups, which serves misspellings and Chinese alike."""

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


class SetIndex:
    def __init__(self, sets: Sequence[Collection[str]]) -> None:
        holders = defaultdict(list)
        for number, members in enumerate(sets):
            for member in members:
                holders[member].append(number)
        self._holders = {member: np.array(numbers) for member, numbers in holders.items()}
        self._sizes = np.array([len(members) for members in sets])

    def overlaps(self, members: Collection[str]) -> np.ndarray:
        """With each set of the index, the share of their members that both have."""
        common = np.zeros(len(self._sizes))
        for member in self._holders.keys() & members:
            common[self._holders[member]] += 1
        return common / (self._sizes + len(members) - common).clip(1)


def _groups(word: str) -> list[str]:
    word = f" {word} "
    return [word[at : at + size] for size in SIZES for at in range(len(word) - size + 1)]
