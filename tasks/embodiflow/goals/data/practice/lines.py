"""Sentences that were written one at a time, each on a line with its label.

A line is `instruction | goal | other objects of the scene`. HOLD(x) is HOLDS_RH(character, x), and
`!x` among the other objects says that the scene lacks that object of the goal.
"""

import random
import re
from collections.abc import Collection
from typing import NamedTuple, Self

from embodiflow.goals.data.practice.things import EVERYTHING
from embodiflow.goals.schema import ACTOR, Goal

CLUTTER = (12, 18, 18, 40, 300)  # A scene gains one of these numbers of objects.


class Line(NamedTuple):
    instruction: str
    goal: Goal
    others: list[str]
    absent: set[str]

    @classmethod
    def parse(cls, line: str) -> Self:
        instruction, goal, listed = map(str.strip, f"{line}|".split("|")[:3])
        return cls(
            instruction,
            Goal.parse(goal.replace("HOLD(", f"HOLDS_RH({ACTOR}, ")),
            [name for name in listed.split() if name[0] != "!"],
            {name[1:] for name in listed.split() if name[0] == "!"},
        )

    @property
    def named(self) -> list[str]:
        """The objects of its goal."""
        return sorted({name for atom in self.goal for name in atom.objects} - {ACTOR})

    def scene(self, objects: Collection[str], rng: random.Random) -> tuple[str, ...]:
        """Those objects amid clutter, with nothing added that the instruction could mean."""
        text = " ".join([self.instruction.lower(), *self.named, *objects])
        words = set(re.findall(r"[a-z]+", text))
        meant = [thing for thing in EVERYTHING if any(n.split("_")[-1] in words for n in thing)]
        others = {thing[0] for thing in EVERYTHING} - {name for thing in meant for name in thing}
        return (ACTOR, *objects, *rng.sample(sorted(others), rng.choice(CLUTTER)))
