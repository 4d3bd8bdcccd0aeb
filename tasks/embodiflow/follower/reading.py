"""From a text to a mission, or to a refusal. The networks come as functions, so it needs no torch.

The instruction encoder gives a vector for each word. The reader labels the noun of each thing
that is mentioned: what is to be done with it, its kind, colour and location, and how its clause
is ordered with the one before. The labels are put together here, and no word is looked at.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.agent_map import COLORS
from embodiflow.grid.tasks import (
    GO,
    LOCATIONS,
    OPEN_DOOR,
    PICK_UP,
    PUT,
    Description,
    Mission,
    Task,
)

MAX_WORDS, MAX_LETTERS = 500, 100
VERBS, KINDS = (GO, PICK_UP, OPEN_DOOR, PUT), (None, "ball", "box", "key", "door")
ANCHOR, FORBIDDEN, OTHER = "anchor", "forbidden", "other"
AND, THEN, AFTER = "and", "then", "after"
MAX_TASKS = 24  # Of one mission. BabyAI's longest has four.
NO_COMMAND, UNKNOWN_ACTION, UNKNOWN_OBJECT, UNCLEAR = REFUSALS = (
    "no_command",
    "unknown_action",
    "unknown_object",
    "unclear",
)

Floats = NDArray[np.float32]


class Label(NamedTuple):
    """What the reader says of a word. Most words have no role, and then nothing else counts."""

    role: Any = None
    kind: Any = None
    color: Any = None
    location: Any = None
    link: Any = AND


CHOICES = Label(
    role=(None, *VERBS, ANCHOR, FORBIDDEN, OTHER),
    kind=(*KINDS, OTHER),
    color=(None, *COLORS, OTHER),
    location=(None, *LOCATIONS),
    link=(AND, THEN, AFTER),
)
SIZES = [len(values) for values in CHOICES]


class Reading(NamedTuple):
    mission: Mission
    refusal: str = ""  # One of `REFUSALS`, and then the mission is empty.


def words_of(text: str) -> list[str]:
    words = re.findall(rf"\w{{1,{MAX_LETTERS}}}|[^\w\s]", text.lower().replace("’", "'"))
    if len(words) > MAX_WORDS:
        raise EmbodiflowError(f"the mission has {len(words)} words, and may have {MAX_WORDS}")
    return words


def read(
    texts: Sequence[str], encode: Callable[[list[str]], Floats], label: Callable[[Floats], Floats]
) -> list[Reading]:
    """`encode` gives a row for each word, and `label` turns one text's rows into rows of logits."""
    split = list(map(words_of, texts))
    vocabulary = list(dict.fromkeys(word for words in split for word in words))
    vectors = dict(zip(vocabulary, encode(vocabulary), strict=True)) if vocabulary else {}
    return [
        assemble(likeliest(label(np.stack([vectors[word] for word in words]))) if words else [])
        for words in split
    ]


def likeliest(logits: Floats) -> list[Label]:
    parts = np.split(logits, list(accumulate(SIZES))[:-1], axis=1)
    columns = [
        [values[index] for index in part.argmax(1)]
        for values, part in zip(CHOICES, parts, strict=True)
    ]
    return [Label(*row) for row in zip(*columns, strict=True)]


def assemble(labels: Sequence[Label]) -> Reading:
    nouns = [label for label in labels if label.role]
    roles = [noun.role for noun in nouns]
    if not nouns or FORBIDDEN in roles:
        return Reading([], NO_COMMAND)
    if OTHER in roles:
        return Reading([], UNKNOWN_ACTION)
    if any(OTHER in (noun.kind, noun.color) for noun in nouns):
        return Reading([], UNKNOWN_OBJECT)
    if roles.count(PUT) != roles.count(ANCHOR) or len(nouns) > MAX_TASKS:
        return Reading([], UNCLEAR)
    anchors = (_described(noun) for noun in nouns if noun.role == ANCHOR)
    mission: Mission = []
    stage = 0
    for noun in (noun for noun in nouns if noun.role != ANCHOR):
        if noun.role != GO and (noun.role == OPEN_DOOR) != (noun.kind == "door"):
            return Reading([], UNKNOWN_ACTION)  # Only doors open, and they cannot be carried.
        if not mission or noun.link != AND:
            stage = len(mission) if noun.link == THEN else stage
            mission.insert(stage, [])
        beside = next(anchors) if noun.role == PUT else None
        mission[stage].append(Task(noun.role, _described(noun), beside))
    return Reading(mission)


def _described(noun: Label) -> Description:
    return Description(noun.kind, noun.color, noun.location)
