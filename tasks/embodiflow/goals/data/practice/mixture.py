"""The practice commands: everyday ones from templates and in free wording, and a few EAI tasks."""

import random
from collections.abc import Iterator, Mapping

from embodiflow.goals.data.practice.everyday import command
from embodiflow.goals.data.practice.staging import staged
from embodiflow.goals.data.practice.tasks import Thing, tasks
from embodiflow.goals.schema import Example

TASKS = 0.05  # The share that is put as EAI puts its tasks.
FREE = 0.5  # The share of the rest that is in free wording.


def commands(things: Mapping[str, Thing], rng: random.Random) -> Iterator[Example]:
    """Without end. `things` is VirtualHome's table of objects, or empty to do without EAI."""
    titled, free = tasks(things, rng), staged(rng)
    while True:
        if things and rng.random() < TASKS:
            yield next(titled)
        else:
            yield next(free) if rng.random() < FREE else command(rng)
