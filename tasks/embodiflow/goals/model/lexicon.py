"""What the interpreter knows of words: which exist, which name the same thing, which are alike."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self
from unicodedata import category

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from embodiflow.files import read_json, write_json

DIMENSIONS = 128
LEAST_PIECE = 4  # In letters.
LEAST_SPELLING = 0.85  # The share of letters from which a scene's name may be a misspelt one.

# How well words fit an object: `red mug`, `red cup`, `mug`, `cup` and `glass` for a `red_mug`.
EXACT, SYNONYM, SORT, SORTS_SYNONYM, LOOSE = 1.0, 0.9, 0.8, 0.75, 0.65

# A `juice_carton` is what people mean by the juice. The thesaurus has exceptions like `bread_box`.
PACKS = frozenset("bag bottle box can carton jar pack packet tin tube".split())

# The vowel signs of Arabic, Hindi, Thai and the like, which `\w` leaves out.
MARKS = "".join(c for c in map(chr, range(0x300, 0x1800)) if category(c) in ("Mn", "Mc"))
# Chinese has no spaces, so each of its characters counts as a word.
_LETTER = r"[^\W_\u3400-\u9fff]"
WORD = re.compile(rf"[\u3400-\u9fff]|{_LETTER}(?:{_LETTER}|[{MARKS}]|(?<=\d)\.(?=\d))*")

_PLURALS = (
    (r"(?<=[cs]h|ox)es$|(?<=[at]to)es$|(?<=.[^s])s$", ""),
    (r"(?<=...)ie$", "y"),
    (r"(?<=el|ni)[vf]e$", "f"),
)

OtherNames = Mapping[str, Sequence[Sequence[str]]]  # A name's synonyms, and looser words for it.


@lru_cache(maxsize=65536)
def key(name: str) -> str:
    """The same for `tea cups`, `teacup` and `tea-cup`."""
    letters = "".join(WORD.findall(name)) or name
    for ending, plain in _PLURALS:
        letters = re.sub(ending, plain, letters)
    return letters


class Lexicon:
    def __init__(
        self,
        tokenizer: Tokenizer,
        vectors: np.ndarray,
        names: OtherNames,
        counts: Mapping[str, int],
    ) -> None:
        tokenizer.no_padding()
        self.tokenizer, self.vectors, self.names, self.counts = tokenizer, vectors, names, counts
        self._entries: dict[str, list[str]] = {}
        for name in sorted(names, key=len, reverse=True):
            self._entries.setdefault(key(name), []).append(name)
        self.meaning = lru_cache(maxsize=65536)(self._meaning)
        self.aliases = lru_cache(maxsize=16384)(self._aliases)
        self.is_word = lru_cache(maxsize=65536)(self._is_word)

    @classmethod
    def create(
        cls, tokenizer: Tokenizer, table: np.ndarray, names: OtherNames, counts: Mapping[str, int]
    ) -> Self:
        """From an encoder's table of token vectors."""
        centred = table - table.mean(0)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        whitened = centred @ (axes / np.sqrt(variances.clip(1e-12)))[:, -DIMENSIONS:]
        return cls(tokenizer, np.ascontiguousarray(whitened, np.float16), names, counts)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            load_file(folder / "vectors.safetensors")["vectors"],
            **read_json(folder / "words.json"),
        )

    def save(self, folder: Path) -> None:
        write_json(folder / "words.json", {"names": self.names, "counts": self.counts}, indent=None)
        save_file({"vectors": self.vectors}, folder / "vectors.safetensors")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    def is_name(self, name: str) -> bool:
        """Whether it names a thing of its own, as `coffee table` does and `red table` does not."""
        return key(name) in self._entries

    def words(self, name: str) -> list[str]:
        """Those of a scene's name, even one such as `coffe_maker`, `kitchenlight` or `cup2`."""
        words = WORD.findall(re.sub(r"(?<=\D)[\d_.-]+$", "", name)) or [name]
        if found := self._entries.get(key("".join(words))):
            return WORD.findall(found[0])
        if all(map(self.is_word, words)):
            return words
        scorer, letters = OSA.normalized_similarity, key("".join(words))
        if near := extractOne(
            letters, self._entries.keys(), scorer=scorer, score_cutoff=LEAST_SPELLING
        ):
            return WORD.findall(self._entries[near[0]][0])
        return [half for word in words for half in self.halves(word) or [word]]

    def halves(self, word: str) -> tuple[str, str] | None:
        """The two common words that were run together to make it, if it is not a word itself."""
        pairs = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        common = (pair for pair in pairs if all(half in self.counts for half in pair))
        return None if self.is_word(word) else next(common, None)

    def _is_word(self, word: str) -> bool:
        """Whether it, or its stem, is a common word or one whole token of the encoder's."""
        stem = re.sub(r"(ed|ing|ly|s)$", "", word)
        return any(form in self.counts for form in (word, stem, key(word))) or any(
            len(self.tokenizer.encode(form, add_special_tokens=False)) == 1
            for form in (word, key(word))
        )

    def _aliases(self, name: str) -> dict[str, float]:
        """The keys of all that an object of that name may be called, and how well each fits."""
        words = self.words(name)
        fits = [(name, EXACT), ("".join(words), EXACT), *self._others("".join(words), SYNONYM)]
        if name.endswith("ss"):  # Glasses may be more than one glass.
            fits.append((words[-1] + "es", SORT))
        contents = "".join(words[:-1])
        if words[-1] in PACKS and self.is_name(contents) and not self.is_name("".join(words)):
            fits += [(contents, SORTS_SYNONYM), *self._others(contents, LOOSE)]
        for start in range(1, len(words)):
            which, sort = "".join(words[:start]), "".join(words[start:])
            fits.append((sort, SORT))
            # Toilet paper may be called paper, but not a newspaper.
            if not self.is_name("".join(words)):
                fits += self._others(sort, SORTS_SYNONYM)
                fits += [(which + other, fit) for other, fit in self._others(sort, SYNONYM)]
                if self.is_name(sort):
                    break
        return {key(other): fit for other, fit in sorted(fits, key=lambda pair: pair[1])}

    def _others(self, name: str, fit: float) -> list[tuple[str, float]]:
        return [
            (other, level)
            for entry in self._entries.get(key(name), ())
            for others, level in zip(self.names[entry], (fit, LOOSE), strict=True)
            for other in others
        ]

    def _meaning(self, name: str) -> np.ndarray:
        """The sum of its tokens' vectors, without short pieces: `go` says nothing of a goblet."""
        text = name.replace("_", " ")
        pieces = self.tokenizer.encode(text, add_special_tokens=False)
        kept = [
            token
            for token, (start, end) in zip(pieces.ids, pieces.offsets, strict=True)
            if end - start >= LEAST_PIECE or text[start:end] in WORD.findall(text)
        ]
        vector = self.vectors[kept].sum(0, np.float32)
        return vector / (np.linalg.norm(vector) or 1)
