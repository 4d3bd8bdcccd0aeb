"""Typos, mended before the model reads an instruction."""

import re
from collections.abc import Container, Sequence

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from embodiflow.goals.model.lexicon import Lexicon

IN_SCENE = 8  # A word of the scene is as likely as one that the lexicon counts so many times.
TWO_SLIPS = 7  # The letters from which a word may have two slips.

_LATIN_WORD = re.compile(r"(?<![\w'\u2019-])[A-Za-z]{3,24}(?![\w'\u2019-])")


def mended(text: str, objects: Sequence[str], lexicon: Lexicon, familiar: Container[str]) -> str:
    """A word that nobody knows becomes the likeliest one that is a slip or two away, if any is."""
    strange = {
        word
        for word in map(str.lower, _LATIN_WORD.findall(text))
        if word not in familiar and not lexicon.is_word(word)
    }
    if not strange:
        return text
    named = sorted({word for name in objects for word in re.findall("[a-z]+", name)})
    counts = {**dict.fromkeys((word + "s" for word in named), 1), **lexicon.counts}
    counts |= {word: IN_SCENE + counts.get(word, 0) for word in named}
    meant = {word: _meant(word, counts, named, lexicon) for word in strange if word not in counts}
    return _LATIN_WORD.sub(lambda word: meant.get(word[0].lower()) or word[0], text)


def _meant(word: str, counts: dict[str, int], named: list[str], lexicon: Lexicon) -> str:
    """Only a long word of the scene is recognised through two slips."""
    near = extract(word, counts.keys(), scorer=OSA.distance, score_cutoff=1, limit=None)
    if not near and len(word) >= TWO_SLIPS:
        near = extract(word, named, scorer=OSA.distance, score_cutoff=2, limit=None)
    chances = ((counts[other] * _ease(word, other), other) for other, *_ in near)
    best, other = max(chances, default=(0, ""))
    if (halves := lexicon.halves(word)) and min(map(counts.__getitem__, halves)) > IN_SCENE + best:
        return " ".join(halves)
    return other if best else ""


def _ease(typed: str, word: str) -> float:
    """Letters are more often swapped, doubled or dropped than replaced. The first one stays."""
    if set(typed) == set(word):
        return 1
    return (0.7 if len(typed) < len(word) else 0.15) * (typed[0] == word[0])
