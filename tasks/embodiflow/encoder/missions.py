"""BabyAI's missions of going to and picking up an object, and other ways to word them.

The other wordings are model-written. Those of validation and test never train.
"""

import random
import re
from dataclasses import dataclass, replace

from embodiflow.encoder.commands import COLORS
from embodiflow.errors import EmbodiflowError

OBJECT_TYPES = ("ball", "box", "key")
VERBS = {
    "go to": {
        "train": (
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
        "validation": ("travel to {}", "step up to {}", "i need you to walk toward {}"),
        "test": ("head for {}", "make your way to {}", "could you proceed to {}"),
    },
    "pick up": {
        "train": (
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
        "validation": ("seize {}", "gather {}", "i need you to scoop up {}"),
        "test": ("collect {}", "snatch up {}", "could you retrieve {}"),
    },
}
SIDES = {
    "on your left": {
        "train": ("on your left", "to the left", "on the left side", "left of you"),
        "validation": ("that is leftward",),
        "test": ("at your left hand",),
    },
    "on your right": {
        "train": ("on your right", "to the right", "on the right side", "right of you"),
        "validation": ("that is rightward",),
        "test": ("at your right hand",),
    },
    "in front of you": {
        "train": ("in front of you", "ahead", "that you are facing", "at the front"),
        "validation": ("that is straight ahead",),
        "test": ("lying ahead of you",),
    },
    "behind you": {
        "train": ("behind you", "at the back", "to your rear", "in back of you"),
        "validation": ("that is at the rear",),
        "test": ("lying behind your back",),
    },
}
_MISSION = re.compile(
    rf"({'|'.join(VERBS)}) (?:the|a) (?:({'|'.join(COLORS)}) )?"
    rf"({'|'.join(OBJECT_TYPES)}) ?({'|'.join(SIDES)})?"
)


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

    @classmethod
    def parse(cls, text: str) -> "Mission":
        if not (match := _MISSION.fullmatch(text)):
            raise EmbodiflowError(f"{text!r} is not a mission to go to or pick up an object")
        return cls(*match.groups(""))

    def near_miss(self, rng: random.Random) -> "Mission":
        field = rng.choice(list(vars(self)))
        return replace(self, **{field: getattr(self.draw(rng), field)})

    def wordings(self, rng: random.Random, split: str = "train") -> list[str]:
        def thing() -> str:
            side = rng.choice(SIDES[self.side][split]) if self.side else ""
            return " ".join(filter(None, (rng.choice(["the", "a"]), self.color, self.kind, side)))

        return [form.format(thing()) for form in rng.sample(VERBS[self.verb][split], 2)]
