"""Which of a scene's things an instruction mentions."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import dropwhile, product

from embodiflow.household.scene import Thing

Aliases = Mapping[str, Sequence[str]]  # VirtualHome's other names: a freezer is also a fridge.
LONGEST_NAME = 3  # In words.
OBJECT_WITHIN = 4  # How many words after its verb an object may start.
NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
COUNTS = {word: n for n, word in enumerate(NUMBERS, 1)} | dict.fromkeys(
    ("both", "couple", "pair"), 2
)
EACH = frozenset({"each", "every"})
# The words between a thing and its room, and those between "except" and a room.
LOCATING = frozenset({"in", "of", "from"})
LINKING = LOCATING | set("the my our both and that which is are".split())
EXCEPTING = frozenset("except excluding besides apart than but not".split())
LEADING = LINKING | set("for one ones those".split())


class Words:
    def __init__(self, text: str, aliases: Aliases) -> None:
        self._aliases = aliases
        self._words = re.findall(r"[^\W_]+", text.casefold())
        self._spans: dict[str, list[range]] = {}
        for start in range(len(self._words)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(self._words)) + 1):
                phrase = _plain("".join(self._words[start:end]))
                self._spans.setdefault(phrase, []).append(range(start, end))

    def places(self, thing: Thing) -> list[range]:
        """Where it is mentioned: by name, by an alias, or by the noun in its name."""
        return [span for form in self._forms(thing) for span in self._spans.get(_plain(form), ())]

    def count(self, thing: Thing) -> int | None:
        """How many such things its first mention asks for. None is all, as in "the lights"."""
        if not (places := self.places(thing)):
            return 1
        first = min(places, key=lambda span: span.start)
        before = self._words[max(0, first.start - 3) : first.start]
        if EACH.intersection(before[-2:]):
            return None
        said = "".join(self._words[at] for at in first)
        names = (form.replace("_", "") for form in self._forms(thing))
        if not re.search(r".[^s]s$", said) or said in names:
            return 1
        numbers = (int(word) if word.isdecimal() else COUNTS.get(word) for word in before[::-1])
        return next(filter(None, numbers), None)

    def excepts(self, room: Thing) -> bool:
        """Whether it is to be left out, as in "all the lights except in the bedroom"."""
        befores = (self._words[: span.start][::-1] for span in self.places(room))
        return any(next(dropwhile(LEADING.__contains__, b), "") in EXCEPTING for b in befores)

    def whereabouts(self, thing: Thing, rooms: Collection[Thing]) -> set[Thing]:
        """Its rooms, as in "the kitchen table". It has none if any mention of it names none."""
        spans = [(room, span) for room in rooms for span in self.places(room)]
        of_rooms = {at for _, span in spans for at in span}

        def locates(room: range, own: range) -> bool:
            gap = {self._words[at] for at in range(own.stop, room.start) if at not in of_rooms}
            return room.stop == own.start or (gap <= LINKING and not gap.isdisjoint(LOCATING))

        by_end: defaultdict[int, set[Thing]] = defaultdict(set)  # A name ends where its noun does.
        for own in self.places(thing):
            by_end[own.stop] |= {room for room, span in spans if locates(span, own)}
        return set().union(*by_end.values()) if all(by_end.values()) else set()

    def follows(self, action: str, thing: Thing, within: int = OBJECT_WITHIN) -> bool:
        """Whether it stands as that action's object, like the hands in "wash your hands"."""
        pairs = product(self._spans.get(_plain(action.casefold()), ()), self.places(thing))
        return any(0 < own.start - verb.start <= within for verb, own in pairs)

    def means(self, name: str, thing: Thing) -> bool:
        """Whether `name` is another name for the thing."""
        ours, theirs = (self._aliases.get(each, ()) for each in (thing.name, name))
        return _plain(name) in map(_plain, (thing.name, *ours)) or thing.name in theirs

    def _forms(self, thing: Thing) -> list[str]:
        parts = thing.name.split("_")
        noun = parts[0] if thing.has("BODY_PART") else parts[-1]  # As in `hands_both`.
        return [thing.name, *self._aliases.get(thing.name, ()), *([noun] * (noun != "room"))]


def _plain(name: str) -> str:
    """Without spaces or a plural ending, so that `living rooms` meets `livingroom`."""
    return re.sub(r"(?<=..)e?s$|(?<=...)e$", "", name.replace("_", ""), count=1).rstrip("s")
