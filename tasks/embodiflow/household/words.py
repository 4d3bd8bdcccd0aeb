"""Which of a scene's things an instruction mentions."""

import re
from collections.abc import Mapping, Sequence

from embodiflow.household.scene import Thing

Aliases = Mapping[str, Sequence[str]]  # VirtualHome's other names: a freezer is also a fridge.
LONGEST_NAME = 3  # In words.
OBJECT_WITHIN = 4  # How many words after its verb an object may start.
NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
COUNTS = {word: n for n, word in enumerate(NUMBERS, 1)} | dict.fromkeys(
    ("both", "couple", "pair"), 2
)


class Words:
    def __init__(self, text: str, aliases: Aliases) -> None:
        self._aliases = aliases
        self._words = re.findall(r"[^\W_]+", text.casefold())
        self._starts: dict[str, list[int]] = {}
        self._plurals: set[tuple[str, int]] = set()
        for start in range(len(self._words)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(self._words)) + 1):
                phrase = _plain("".join(self._words[start:end]))
                self._starts.setdefault(phrase, []).append(start)
                if re.search(r".[^s]s$", self._words[end - 1]):
                    self._plurals.add((phrase, start))

    def places(self, thing: Thing) -> list[int]:
        """Where it is mentioned: by name, by an alias, or by the noun in its name."""
        return [at for form in self._forms(thing) for at in self._starts.get(_plain(form), ())]

    def count(self, thing: Thing) -> int | None:
        """How many such things its first mention asks for. None is all, as in "the lights"."""
        forms = {_plain(form): form for form in self._forms(thing)}
        mentions = ((at, phrase) for phrase in forms for at in self._starts.get(phrase, ()))
        at, phrase = min(mentions, default=(0, ""))
        if (phrase, at) not in self._plurals or forms[phrase].endswith("s"):
            return 1
        before = reversed(self._words[max(0, at - 3) : at])
        return next(
            filter(None, (int(w) if w.isdecimal() else COUNTS.get(w) for w in before)), None
        )

    def follows(self, action: str, thing: Thing) -> bool:
        """Whether it stands as that action's object, like the hands in "wash your hands"."""
        verbs = self._starts.get(_plain(action.casefold()), ())
        return any(0 < at - verb <= OBJECT_WITHIN for at in self.places(thing) for verb in verbs)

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
