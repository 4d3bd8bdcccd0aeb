"""Generated household tasks, each of which can be put in many ways.

Two wordings of a task differ in their verbs, in the names that they use for a thing, and in details
that leave the task as it is: what the thing looks like, where it is now, and the steps on the way.
All of the wordings are model-written.
"""

import random
from dataclasses import dataclass, replace

from embodiflow.encoder.commands import PUTTING, THINGS, Gist
from embodiflow.goals.data.practice import things
from embodiflow.goals.data.practice.phrasing import expand

Thing = tuple[str, ...]  # Its names.

_HELD_OUT = {*THINGS["validation"], *THINGS["test"]}
KINDS = {
    kind: [thing for thing in listed if _HELD_OUT.isdisjoint("_".join(thing).split("_"))]
    for kind, listed in things.KINDS.items()
}
PHRASES = {
    "put": "put|put|put|place|place|place|set|move|drop",
    "take": "pick up|pick up|take|get|grab",
    "carry": "move|move|take|bring|carry",
    "then": " and | and |, then |, | and then |. ",
    "near": "next to|by|near|to the left of|to the right of|behind|under|in front of",
    "go": "go to|walk to|walk into|enter",
}
# What can be done to a thing before it is put away: to which kinds, as an adjective, as an order.
TREATMENTS = {
    "hot": (
        "food food vessel",
        "hot|warm|heated|cooked|warmed|microwaved",
        "(heat|heat up|warm|warm up|cook|microwave) {a}(|| in the microwave| in the oven)",
    ),
    "cold": (
        "food food vessel",
        "cold|cool|chilled|cooled|refrigerated",
        "(chill|cool|cool down|refrigerate) {a}(|| in the fridge| in the refrigerator)",
    ),
    "clean": (
        "item vessel food",
        "clean|clean|washed|rinsed|cleaned|wet",
        "(wash|clean|rinse|rinse off|wet) {a}(|| in the sink| with water)",
    ),
}
PLACING = (
    "<put> {a} {at} {b}|<put> {a} {at} {b}|<put> {a} {at} {b}|<carry> {a} (|over )to {b}"
    "|<carry> {a} from {c} to {b}|<put> {a} (from|on) {c} {at} {b}|<put> {a} {at} {b} <near> {c}"
    "|<take> {a}(| from {c})<then><put> {it} {at} {b}|{a} (goes|should be|belongs) {at} {b}"
)
TREATING = (
    "{treat}<then><put> {it} {at} {b}(||| <near> {c})|{treat} (to put|before putting it) {at} {b}"
    "|<take> {a}(| from {c}), {treat_it}<then><put> {it} {at} {b}"
)
LOOKS = "red blue green white black brown gold small large round wooden metal empty".split()
PLACE_WEIGHT = STATE_WEIGHT = 0.55  # In a gist, where the thing itself has 1.
CUT = "sliced|cut|slice of|slice of|piece of|chopped"
TWO = "two|two|two|2|both|a pair of"
# Tasks with one thing: the kind of thing, and the orders.
ACTS = (
    ("reading", "(read|read|look through|study) {a}"),
    ("drink", "(drink|have some of|sip) {a}"),
    ("food", "(eat|have a bite of|snack on) {a}"),
    ("food", "(cook|prepare|make) {a}"),
    ("clothing", "(put on|wear|get into) {a}"),
    ("washable", "(wash|clean|scrub|rinse|wipe) {a}"),
    ("seat", "(sit on|sit down in|take a seat on) {a}"),
    ("gadget", "(use|turn on|switch on|start) {a}"),
    ("gadget", "(turn off|switch off|shut down) {a}"),
    ("openable", "(open|open up) {a}"),
    ("openable", "(close|shut) {a}"),
    ("item", "(<take>|fetch|bring me) {a}"),
    *[
        (
            "item",
            "(look at|examine|inspect|view) {a} (under|by|in|with) the (lamp|light|light of a lamp)"
            "|(<take>|hold|carry) {a} (and turn on|while turning on|to) (the|a) (lamp|light)"
            "|turn on (the|a) (lamp|light) (while holding|and look at|to see) {a}",
        )
    ]
    * 3,
)
STORY = (
    "(|<go> {room}. )(find {a}. |walk to {a}. |look for {a}. |){order}."
    "|I <go> {room}<then>I (find|see|walk up to) {a}. I {order}."
    "|(|first, )<go> {room}<then>{order}(||. do it until you are done| for a while)"
)


def _draw(kinds: str, rng: random.Random) -> Thing:
    return rng.choice(KINDS[rng.choice(kinds.split())])


def _name(thing: Thing, rng: random.Random, before: str = "", plural: bool = False) -> str:
    """One of its names, with an article and at times with its looks."""
    name = rng.choice([thing[0], rng.choice(thing)]).replace("_", " ")
    looks = rng.choice(LOOKS) if rng.random() < 0.15 else ""
    article = expand(TWO, {}, rng) if plural else rng.choice(["the", "the", "a", "a", ""])
    ending = "s" if plural and not name.endswith("s") else ""
    return " ".join(filter(None, (article, before, looks, name + ending)))


def _gist(thing: Thing, weight: float) -> Gist:
    """The vectors of its names point different ways, so their mean would be too short."""
    return [(name.replace("_", " "), weight / len(thing) ** 0.8) for name in thing]


@dataclass(frozen=True)
class Errand:
    """A thing, in some condition, has to end up in a place."""

    thing: Thing
    place: Thing
    treatment: str = ""
    cut: bool = False
    two: bool = False
    holder: Thing = ()  # What it is carried in, which goes to the place too.

    @classmethod
    def draw(cls, rng: random.Random) -> "Errand":
        place, form = _draw("surface container", rng), rng.random()
        if form < 0.45:
            treatment = rng.choice(list(TREATMENTS))
            thing = _draw(TREATMENTS[treatment][0], rng)
            return cls(thing, place, treatment, cut=thing in KINDS["food"] and rng.random() < 0.4)
        holder = _draw("vessel", rng) if form > 0.85 else ()
        return cls(_draw("item", rng), place, two=form < 0.6, holder=holder)

    def near_miss(self, rng: random.Random) -> "Errand":
        other = self.draw(rng)
        misses = [replace(self, thing=other.thing), replace(self, place=other.place)]
        if self.treatment:
            misses += [replace(self, treatment=name) for name in ("", *TREATMENTS)]
            misses += [replace(self, cut=not self.cut)] * (self.thing in KINDS["food"])
        elif self.holder:
            misses += [replace(self, holder=()), replace(self, holder=_draw("vessel", rng))]
        else:
            misses += [replace(self, two=not self.two)] * 2
            misses += [replace(self, thing=self.place, place=self.thing)]
        return rng.choice([miss for miss in misses if miss != self])

    def gist(self) -> Gist:
        states = [self.treatment, "sliced" * self.cut, "two" * self.two]
        return [
            PUTTING,
            *_gist(self.thing, 1),
            *_gist(self.place, PLACE_WEIGHT),
            *_gist(self.holder, 0.7),
            *((state, STATE_WEIGHT) for state in states if state),
        ]

    def wordings(self, rng: random.Random) -> list[str]:
        return [self._wording(random.Random(rng.random())) for _ in range(2)]

    def _wording(self, rng: random.Random) -> str:
        as_steps, forms = rng.random() < 0.35, PLACING
        slots = {
            "b": _name(self.place, rng),
            "c": _name(_draw("surface surface container", rng), rng),
            "at": rng.choice(["on", "on", "on top of"])
            if self.place in KINDS["surface"]
            else rng.choice(["in", "in", "into", "inside"]),
            "it": "them" if self.two else "it",
        }
        before = [expand(CUT, {}, rng)] * self.cut
        if self.treatment and not as_steps:
            before.insert(0, expand(TREATMENTS[self.treatment][1], {}, rng))
        slots["a"] = _name(self.thing, rng, " ".join(before), self.two)
        if self.treatment and as_steps:
            order, forms = expand(TREATMENTS[self.treatment][2], {}, rng), TREATING
            slots |= {"treat": order.format(**slots), "treat_it": order.format(a="it")}
        elif self.holder and as_steps:
            slots["holder"] = _name(self.holder, rng)
            forms = "<put> {a} in {holder}<then>(<put> (it|them|{holder}) {at}|<carry> it to) {b}"
        elif self.holder:
            both = expand("{0} (with {1}(| in it| inside)|containing {1})|{1} in {0}", {}, rng)
            slots["a"] = both.format(_name(self.holder, rng), slots["a"])
        return expand(forms, PHRASES, rng).format(**slots)


@dataclass(frozen=True)
class Act:
    """Something to do with one thing, told as an order or step by step."""

    orders: str
    thing: Thing

    @classmethod
    def draw(cls, rng: random.Random) -> "Act":
        kind, orders = rng.choice(ACTS)
        return cls(orders, _draw(kind, rng))

    def near_miss(self, rng: random.Random) -> "Act":
        other = self.draw(rng)
        return rng.choice([replace(self, orders=other.orders), replace(self, thing=other.thing)])

    def gist(self) -> Gist:
        order = expand(self.orders, PHRASES, random.Random(0)).format(a="it")
        return [(order, 0.9), *_gist(self.thing, 1)]

    def wordings(self, rng: random.Random) -> list[str]:
        def wording() -> str:
            a, room = _name(self.thing, rng), _name(_draw("room", rng), rng)
            order = expand(self.orders, PHRASES, rng).format(a=a)
            form = expand(STORY, PHRASES, rng) if rng.random() < 0.4 else "{order}"
            return form.format(a=a, room=room, order=order)

        return [wording(), wording()]
