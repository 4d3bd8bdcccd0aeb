"""The few objects of a scene that an instruction may be about.

Only these go into the prompt, so a cluttered scene reads like a tidy one. The model makes the
choice among them, and can still name any other object of the scene.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Prefix
from rapidfuzz.process import cdist

from embodiflow.goals.model.lexicon import EXACT, LOOSE, MARKS, SYNONYM, WORD, Lexicon, key
from embodiflow.goals.names import plain

LONGEST_PHRASE = 3  # In words.
LEAST_MEANING = 0.42  # The cosine from which a phrase may mean an object.
ALIKE = 0.6  # The fit of the same meaning, which is less than that of any name in the lexicon.
MARGIN = 0.16  # How far an object may fall behind the best one for the same words.
PER_WORD, MOST = 3, 8
LEAST_SPELLING = 0.65  # The share of letters from which a word may be a name with another ending.

_PHRASE = re.compile(rf"(?:[\w{MARKS}-]|(?<=\d)\.(?=\d)){{1,40}}")


def phrases(text: str) -> dict[tuple[int, int], str]:
    """Every run of a few words that could be an object's name, by its first and next word."""
    words = list(WORD.finditer(text := plain(text).lower()))
    runs = {
        (start, stop): "_".join(text[words[start].start() : words[stop - 1].end()].split())
        for start in range(len(words))
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    }
    return {span: run for span, run in runs.items() if _PHRASE.fullmatch(run)}


def shortlist(text: str, objects: Sequence[str], lexicon: Lexicon) -> dict[str, bool]:
    """The likeliest objects, in the order in which the text seems to mention them.

    Each comes with whether the text has a name for it, or only words of a similar meaning.
    """
    said = phrases(text)
    if not said or not objects:
        return {}
    likeness, spans = _likeness(said, objects, lexicon), list(said)
    fits, where = likeness.max(0), likeness.argmax(0)
    rivals: defaultdict[int, list[float]] = defaultdict(list)  # By word, the best fit first.
    chosen = []
    for index in np.argsort(-fits, kind="stable")[: np.count_nonzero(fits)]:
        fit, words = float(fits[index]), range(*spans[where[index]])
        earlier = max((rivals[word] for word in words), key=lambda found: found[:1])
        if not earlier or (len(earlier) < PER_WORD and fit > earlier[0] - MARGIN):
            chosen.append((words.stop, -fit, objects[index]))
            for word in words:
                rivals[word].append(fit)
    return {name: -fit > ALIKE for _, fit, name in sorted(chosen[:MOST])}


def called(name: str, objects: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The objects that best go by that name. A `red_mug` can be a `mug`, but not a `blue_mug`."""
    fits = {other: lexicon.aliases(other).get(key(name), 0) for other in objects}
    if best := max(fits.values(), default=0):
        return [other for other, fit in fits.items() if fit == best]
    if lexicon.is_name(name) or not (sort := name.partition("_")[2]):
        return []
    parts = zip(objects, map(lexicon.words, objects), strict=True)
    plain = [other for other, words in parts if len(words) == 1 or lexicon.is_name("".join(words))]
    return called(sort, plain, lexicon)


def _likeness(
    said: dict[tuple[int, int], str], objects: Sequence[str], lexicon: Lexicon
) -> np.ndarray:
    """For each phrase and object, how well the one fits the other."""
    vectors = [np.stack(list(map(lexicon.meaning, some))) for some in (said.values(), objects)]
    cosines = vectors[0] @ vectors[1].T
    likeness = 0.99 * ALIKE * cosines * (cosines >= LEAST_MEANING)
    if foreign := [column for column, name in enumerate(objects) if not name.isascii()]:
        # The lexicon knows only English endings, so these names need only begin alike.
        names, scorer = [objects[column] for column in foreign], Prefix.normalized_similarity
        spelling = cdist(list(said.values()), names, scorer=scorer, score_cutoff=LEAST_SPELLING)
        likeness[:, foreign] = np.maximum(likeness[:, foreign], LOOSE * (spelling > 0))
    rows = defaultdict(list)
    for row, phrase in enumerate(said.values()):
        # "Wake me at six" mentions no meat.
        if phrase in objects or not re.fullmatch(r"[a-z]{1,2}_[a-z]{1,2}", phrase):
            rows[key(phrase)].append(row)
    for column, aliases in enumerate(map(lexicon.aliases, objects)):
        for alias in aliases.keys() & rows.keys():
            likeness[rows[alias], column] = aliases[alias]
    # "Toilet paper" mentions no toilet, and it mentions other paper only if the scene lacks it.
    # Even then, another sort of paper is no more than a guess.
    order, best = {span: row for row, span in enumerate(said)}, likeness.max(1)
    for (start, stop), row in order.items():
        inner = [(a, b) for a in range(start, stop) for b in range(a + 1, stop + 1)]
        is_there = best[row] >= SYNONYM - 1e-6
        if stop - start > 1 and (is_there or lexicon.is_name(said[start, stop])):
            for a, b in set(inner) & order.keys() - {(start, stop)}:
                if b < stop or best[row] == EXACT:
                    likeness[order[a, b]] = 0
                elif is_there:
                    likeness[order[a, b]] *= likeness[order[a, b]] == EXACT
                else:
                    fits = likeness[order[a, b]]
                    fits[fits < SYNONYM - 1e-6] *= ALIKE
    return likeness
