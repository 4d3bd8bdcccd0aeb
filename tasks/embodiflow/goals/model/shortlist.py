"""The few objects of a scene that an instruction may be about.

Only these go into the prompt, so a cluttered scene reads like a tidy one. The model makes the
choice among them, and can still name any other object of the scene.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from embodiflow.files import read_json, write_json
from embodiflow.goals.names import plain

DIMENSIONS = 128
LONGEST_PHRASE = 3  # In words.
LEAST_MEANING = 0.38  # The cosine from which a phrase may mean an object.
LEAST_SPELLING = 0.7  # The share of letters from which it may be a misspelling of it.
LEAST_PIECE = 4  # In letters.
INDIRECT = 0.8  # Only its own name fits an object fully.
SAME = 0.78  # The fit of a synonym, or of a name with hardly a letter wrong.
MARGIN = 0.19  # How far an object may fall behind the best one for the same words.
PER_WORD, MOST = 3, 8

# Chinese has no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def phrases(text: str) -> dict[tuple[int, int], str]:
    """Every run of a few words that could be an object's name, by its first and next word."""
    words = list(_WORD.finditer(text := plain(text).lower()))
    runs = {
        (start, stop): "_".join(text[words[start].start() : words[stop - 1].end()].split())
        for start in range(len(words))
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    }
    return {span: run for span, run in runs.items() if re.fullmatch(r"[\w-]{1,40}", run)}


class Shortlist:
    """It compares phrases and names by their spelling, and by the sum of their word vectors."""

    def __init__(
        self, tokenizer: Tokenizer, vectors: np.ndarray, synonyms: Mapping[str, Sequence[str]]
    ) -> None:
        tokenizer.no_padding()
        self.tokenizer, self.vectors, self.synonyms = tokenizer, vectors, synonyms
        self._meaning = lru_cache(maxsize=65536)(self._meaning_of)

    @classmethod
    def create(
        cls, tokenizer: Tokenizer, embeddings: np.ndarray, groups: Iterable[Sequence[str]]
    ) -> Self:
        """From an encoder's table of tokens, and groups of names that mean the same."""
        centred = embeddings - embeddings.mean(0)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        whitened = centred @ (axes / np.sqrt(variances.clip(1e-12)))[:, -DIMENSIONS:]
        synonyms: defaultdict[str, list[str]] = defaultdict(list)
        for group in groups:
            for name in group:
                synonyms[name] += [other for other in group if other != name]
        return cls(tokenizer, np.ascontiguousarray(whitened, np.float16), dict(synonyms))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            load_file(folder / "vectors.safetensors")["vectors"],
            read_json(folder / "synonyms.json"),
        )

    def save(self, folder: Path) -> None:
        write_json(folder / "synonyms.json", self.synonyms)
        save_file({"vectors": self.vectors}, folder / "vectors.safetensors")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    def __call__(self, text: str, objects: Sequence[str]) -> list[str]:
        """The likeliest objects, in the order in which the text seems to mention them."""
        said = phrases(text)
        if not said or not objects:
            return []
        likeness, spans = self._likeness(list(said.values()), objects), list(said)
        fits, where = likeness.max(0), likeness.argmax(0)
        rivals: defaultdict[int, list[float]] = defaultdict(list)  # By word, the best fit first.
        chosen = []
        for index in np.argsort(-fits, kind="stable")[: np.count_nonzero(fits)]:
            fit, words = fits[index], range(*spans[where[index]])
            earlier = min((rivals[word] for word in words), key=lambda found: found[:1])
            if not earlier or (len(earlier) < PER_WORD and fit > earlier[0] - MARGIN):
                chosen.append((words.stop, -fit, objects[index]))
                for word in words:
                    rivals[word].append(fit)
        return [name for *_, name in sorted(chosen[:MOST])]

    def same(self, name: str, objects: Sequence[str]) -> str | None:
        """The one object that goes by that name too, if there is just one."""
        [fits] = self._likeness([name], objects)
        found = [other for other, fit in zip(objects, fits, strict=True) if fit >= SAME]
        return found[0] if len(found) == 1 else None

    def _likeness(self, said: Sequence[str], names: Sequence[str]) -> np.ndarray:
        """For each phrase and name: 1 if they are the same, and 0 if they are too far apart."""
        vectors = [np.stack(list(map(self._meaning, some))) for some in (said, names)]
        meaning = vectors[0] @ vectors[1].T
        others = [[name.rpartition("_")[2], *self.synonyms.get(name, ())] for name in names]
        starts = np.cumsum([0, *map(len, others[:-1])])
        as_other = np.maximum.reduceat(_spelling(said, list(chain(*others))), starts, axis=1)
        indirect = np.maximum(as_other, meaning * (meaning >= LEAST_MEANING))
        return np.maximum(_spelling(said, names), INDIRECT * indirect)

    def _meaning_of(self, name: str) -> np.ndarray:
        """A short piece of a word says nothing: `go` is no part of what a goblet is."""
        text = name.replace("_", " ")
        pieces = self.tokenizer.encode(text, add_special_tokens=False)
        kept = [
            token
            for token, (start, end) in zip(pieces.ids, pieces.offsets, strict=True)
            if end - start >= LEAST_PIECE or text[start:end] in _WORD.findall(text)
        ]
        vector = self.vectors[kept].sum(0, np.float32)
        return vector / (np.linalg.norm(vector) or 1)


def _spelling(said: Sequence[str], names: Sequence[str]) -> np.ndarray:
    letters = ([name.replace("_", "") for name in some] for some in (said, names))
    return cdist(*letters, scorer=OSA.normalized_similarity, score_cutoff=LEAST_SPELLING) ** 2
