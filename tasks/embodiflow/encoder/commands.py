"""Generated commands, for what real instructions do not teach: who goes where.

The wordings and word lists are model-written. Those of validation and test never train.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from embodiflow.encoder import chinese

COLORS = ("red", "green", "blue", "purple", "yellow", "grey")
THINGS = {
    "train": (
        "ball key box plate bowl book lamp phone towel bottle spoon chair basket pillow apple mug "
        "pan shelf drawer bag pen laptop shoe bucket vase clock brush jar knife sponge hat toy "
        "folder candle rope cable carton stool radio fan"
    ).split(),
    "validation": "fork kettle blanket wallet mirror banana crate helmet".split(),
    "test": "hammer teapot notebook cushion lemon barrel glove camera".split(),
}

# {a} is moved, and {b} stays. {where} is one way to say the relation.
MOVES = {
    "train": (
        "put {a} {where} {b}",
        "place {a} {where} {b}",
        "set {a} down {where} {b}",
        "please move {a} so that it is {where} {b}",
        "pick up {a} and put it {where} {b}",
        "grab {a}, then drop it {where} {b}",
        "get {a} and place it {where} {b}",
        "{a} should go {where} {b}",
        "{a} belongs {where} {b}",
        "i want {a} {where} {b}",
        "bring {a} from the floor and put it {where} {b}",
        "transfer {a} {where} {b}",
        "can you stick {a} {where} {b}",
        "make sure {a} ends up {where} {b}",
        "{where} {b}, put {a}",
        "{where} {b} is where {a} goes",
        "{where} {b} i need {a}",
        "find {b} and put {a} {where} it",
        "go to {b}, then place {a} {where} it",
        "see {b}? drop {a} {where} it",
        "{b} should have {a} {where} it",
        "{b} needs {a} {where} it",
    ),
    "validation": (
        "fetch {a} and lay it {where} {b}",
        "{a} has to be {where} {b}",
        "{where} {b}, kindly rest {a}",
        "locate {b} and set {a} {where} it",
    ),
    "test": (
        "take {a} and leave it {where} {b}",
        "could you position {a} {where} {b}",
        "{where} {b} you must deposit {a}",
        "walk over to {b} and leave {a} {where} it",
    ),
}
RELATIONS = {
    "near": ("next to", "beside", "near", "close to", "alongside", "over to"),
    "on": ("on", "on top of", "onto", "upon"),
    "in": ("in", "into", "inside"),
    "under": ("under", "below", "beneath", "underneath"),
}
SWITCHES = {
    "on": ("turn on {a}", "switch {a} on", "power up {a}", "start {a}", "{a} should be on"),
    "off": ("turn off {a}", "switch {a} off", "power down {a}", "stop {a}", "{a} should be off"),
    "open": ("open {a}", "pull {a} open", "leave {a} open", "{a} should be open"),
    "closed": ("close {a}", "shut {a}", "push {a} shut", "{a} should be closed"),
}
OPPOSITES = {"on": "off", "off": "on", "open": "closed", "closed": "open"}
USES = (
    "{verb} {b} with {a}",
    "use {a} to {verb} {b}",
    "take {a} and {verb} {b}",
    "hold {a}, then {verb} {b}",
    "using {a}, {verb} {b}",
)
VERBS = "wipe scrub cut stir sweep polish paint press scrape loosen repair measure".split()

PUTTING = ("put", 0.8)  # What all the commands that move a thing have in common.
LESSER_ROLE = 0.3  # The weight of a place or a tool. Swapping the roles thus changes the sum.

Gist = list[tuple[str, float]]  # The words that sum up a command, each with its weight.
Thing = tuple[str, str]  # A colour, which may be empty, and a noun.


def _thing(rng: random.Random, split: str) -> Thing:
    return rng.choice(("", "", *COLORS)), rng.choice(THINGS[split])


def _altered(thing: Thing, rng: random.Random) -> Thing:
    color, noun = thing
    return (
        (rng.choice(COLORS), noun) if rng.random() < 0.5 else (color, rng.choice(THINGS["train"]))
    )


def _named(thing: Thing) -> str:
    return " ".join(filter(None, ("the", *thing)))


def _gist(thing: Thing, weight: float) -> Gist:
    color, noun = thing
    return [(noun, weight), *[(color, weight / 2)] * bool(color)]


def _named_in_chinese(thing: Thing) -> str:
    return "的".join(chinese.WORDS[word] for word in thing if word)


class Language(NamedTuple):
    moves: Mapping[str, Sequence[str]]
    relations: Mapping[str, Sequence[str]]
    uses: Sequence[str]
    words: Mapping[str, str]  # Translations of the colours, nouns and verbs.
    named: Callable[[Thing], str]


ENGLISH = Language(MOVES, RELATIONS, USES, {}, _named)
CHINESE = Language(chinese.MOVES, chinese.RELATIONS, chinese.USES, chinese.WORDS, _named_in_chinese)


@dataclass(frozen=True)
class Move:
    a: Thing
    b: Thing
    relation: str

    @classmethod
    def draw(cls, rng: random.Random, split: str = "train") -> "Move":
        while (a := _thing(rng, split))[1] == (b := _thing(rng, split))[1]:
            pass
        return cls(a, b, rng.choice(list(RELATIONS)))

    def swapped(self) -> "Move":
        return replace(self, a=self.b, b=self.a)

    def near_miss(self, rng: random.Random) -> "Move":
        (color_a, noun_a), (color_b, noun_b) = self.a, self.b
        others = [
            replace(self, a=(color_b, noun_a), b=(color_a, noun_b)),
            replace(self, a=_altered(self.a, rng)),
            replace(self, b=_altered(self.b, rng)),
            replace(self, relation=rng.choice(list(RELATIONS))),
        ]
        return self.swapped() if rng.random() < 0.75 else rng.choice(others)

    def gist(self) -> Gist:
        where = RELATIONS[self.relation][0]
        return [PUTTING, *_gist(self.a, 1), *_gist(self.b, LESSER_ROLE), (where, 0.4)]

    def wordings(
        self, rng: random.Random, split: str = "train", language: Language = ENGLISH
    ) -> list[str]:
        """Two wordings. The same generator state words another move in the same two ways."""
        forms = rng.sample(language.moves[split], 2)
        places = rng.choices(language.relations[self.relation], k=2)
        names = {"a": language.named(self.a), "b": language.named(self.b)}
        return [form.format(where=p, **names) for form, p in zip(forms, places, strict=True)]


@dataclass(frozen=True)
class Switch:
    a: Thing
    state: str

    @classmethod
    def draw(cls, rng: random.Random) -> "Switch":
        return cls(_thing(rng, "train"), rng.choice(list(SWITCHES)))

    def near_miss(self, rng: random.Random) -> "Switch":
        if rng.random() < 0.7:
            return replace(self, state=OPPOSITES[self.state])
        return replace(self, a=_altered(self.a, rng))

    def gist(self) -> Gist:
        return [(SWITCHES[self.state][0].format(a="it"), 1), *_gist(self.a, 1)]

    def wordings(self, rng: random.Random) -> list[str]:
        return [form.format(a=_named(self.a)) for form in rng.sample(SWITCHES[self.state], 2)]


@dataclass(frozen=True)
class Use:
    tool: Thing
    target: Thing
    verb: str

    @classmethod
    def draw(cls, rng: random.Random) -> "Use":
        return cls(_thing(rng, "train"), _thing(rng, "train"), rng.choice(VERBS))

    def near_miss(self, rng: random.Random) -> "Use":
        swapped = replace(self, tool=self.target, target=self.tool)
        return rng.choice([swapped, replace(self, verb=rng.choice(VERBS))])

    def gist(self) -> Gist:
        return [(self.verb, 1), *_gist(self.target, 1), *_gist(self.tool, LESSER_ROLE)]

    def wordings(self, rng: random.Random, language: Language = ENGLISH) -> list[str]:
        names = {"a": language.named(self.tool), "b": language.named(self.target)}
        verb = language.words.get(self.verb, self.verb)
        return [form.format(verb=verb, **names) for form in rng.sample(language.uses, 2)]
