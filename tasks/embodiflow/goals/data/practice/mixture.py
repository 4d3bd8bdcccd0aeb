"""Everyday commands, with a few tasks in the form of EAI among them."""

import random
from collections.abc import Iterator, Mapping

from embodiflow.goals.data.practice.everyday import command
from embodiflow.goals.data.practice.tasks import Thing, tasks
from embodiflow.goals.schema import Example

TASKS = 0.05  # The share that is put as EAI puts its tasks.


def commands(things: Mapping[str, Thing], rng: random.Random) -> Iterator[Example]:
    """Without end. `things` is VirtualHome's table of objects, or empty to do without EAI."""
    titled = tasks(things, rng)
    while True:
        yield next(titled) if things and rng.random() < TASKS else command(rng)
