"""BabyAI's missions of going to and picking up an object, and other ways to word them.

The other wordings are model-written.
"""

import random
from dataclasses import dataclass, replace

from embodiflow.encoder.commands import COLORS

OBJECT_TYPES = ("ball", "box", "key")
VERBS = {
    "go to": (
        "go to {}",
        "walk to {}",
        "move to {}",
        "approach {}",
        "get to {}",
        "navigate to {}",
        "please go over to {}",
        "run up to {}",
        "can you reach {}",
        "go and stand by {}",
        "{} is where you should go",
    ),
    "pick up": (
        "pick up {}",
        "pick {} up",
        "grab {}",
        "take {}",
        "get {}",
        "lift {}",
        "please fetch {}",
        "go and get hold of {}",
        "can you carry {}",
        "walk over and take {}",
        "{} is what you should hold",
    ),
}
SIDES = {
    "on your left": ("on your left", "to the left", "on the left side", "left of you"),
    "on your right": ("on your right", "to the right", "on the right side", "right of you"),
    "in front of you": ("in front of you", "ahead", "that you are facing", "at the front"),
    "behind you": ("behind you", "at the back", "to your rear", "in back of you"),
}


@dataclass(frozen=True)
class Mission:
    verb: str
    color: str
    kind: str
    side: str

    @classmethod
    def draw(cls, rng: random.Random) -> "Mission":
        verb = rng.choice(["go to", "pick up", "pick up"])
        side = rng.choice(["", "", *SIDES]) if verb == "pick up" else ""
        return cls(verb, rng.choice(["", *COLORS]), rng.choice(OBJECT_TYPES), side)

    def near_miss(self, rng: random.Random) -> "Mission":
        field = rng.choice(list(vars(self)))
        return replace(self, **{field: getattr(self.draw(rng), field)})

    def wordings(self, rng: random.Random) -> list[str]:
        def thing() -> str:
            side = rng.choice(SIDES[self.side]) if self.side else ""
            return " ".join(filter(None, (rng.choice(["the", "a"]), self.color, self.kind, side)))

        return [form.format(thing()) for form in rng.sample(VERBS[self.verb], 2)]
