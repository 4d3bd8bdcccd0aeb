"""Validation examples of everyday speech, with a family for each kind, so that the gate sees them.

Their wordings and most of their objects are not the generator's, and they never train.
"""

import random
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby, islice

from embodiflow.goals.config import AffordancesConfig
from embodiflow.goals.data.practice.things import EVERYTHING
from embodiflow.goals.data.split import EVERYDAY
from embodiflow.goals.schema import ACTOR, Example, Goal
from embodiflow.learning.job import stable_hash

CLUTTER = (12, 18, 18, 40, 300)  # Each example's scene gains one of these numbers of objects.


def everyday_examples(config: AffordancesConfig) -> list[Example]:
    """A model that has no practice commands is not held to them."""
    each = config.validation if config.commands else 0
    kinds = groupby(_read(), lambda example: example.family)
    return [example for _, examples in kinds for example in islice(examples, each)]


def _read() -> Iterator[Example]:
    family = ""
    for line in files(__package__).joinpath("validation.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            family = EVERYDAY + line.strip("[]").replace("_", " ")
        elif line and not line.startswith("#"):
            instruction, written, others = f"{line} | ".split(" | ")[:3]
            goal = Goal.parse(written.replace("HOLD(", f"HOLDS_RH({ACTOR}, "))
            objects = {ACTOR, *others.split(), *(name for atom in goal for name in atom.objects)}
            yield Example(instruction, _cluttered(instruction, objects), goal, family=family)


def _cluttered(instruction: str, objects: set[str]) -> tuple[str, ...]:
    """With nothing added that the instruction could mean."""
    rng = random.Random(stable_hash(instruction))
    words = set(re.findall(r"[a-z]+", " ".join([instruction.lower(), *objects])))
    meant = [thing for thing in EVERYTHING if any(name.split("_")[-1] in words for name in thing)]
    others = {thing[0] for thing in EVERYTHING} - {name for thing in meant for name in thing}
    return (*objects, *rng.sample(sorted(others), rng.choice(CLUTTER)))
