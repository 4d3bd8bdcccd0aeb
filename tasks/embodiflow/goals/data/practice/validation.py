"""Validation examples of everyday speech, with a family for each kind, so that the gate sees them.

They are none of the practice commands, and never train.
"""

import random
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby, islice

from embodiflow.goals.config import AffordancesConfig
from embodiflow.goals.data.practice.lines import Line
from embodiflow.goals.data.split import EVERYDAY
from embodiflow.goals.schema import Example
from embodiflow.learning.job import stable_hash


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
            said = Line.parse(line)
            rng = random.Random(stable_hash(said.instruction))
            scene = said.scene([*said.named, *said.others], rng)
            yield Example(said.instruction, scene, said.goal, family=family)
