"""The sentences in free wording as practice commands, in another scene each time."""

import random
from collections.abc import Iterator

from embodiflow.goals.data.practice.lines import Line
from embodiflow.goals.data.practice.phrasing import typed
from embodiflow.goals.data.practice.scenes import SYNONYMS
from embodiflow.goals.data.practice.sentences import sentences
from embodiflow.goals.schema import Atom, Example, Goal

NO_SCENE = 0.1
# The chances for an object that is named: that the scene lacks it, or has it by another name.
ABSENT, RENAMED = 0.03, 0.25
UNLISTED = 0.25  # The chance that the scene lacks an object which is only talked about.


def staged(rng: random.Random) -> Iterator[Example]:
    """Without end. None comes again before all have come."""
    while True:
        for kind, line in rng.sample(sentences(), len(sentences())):
            yield _example(line, kind, rng)


def _example(line: Line, kind: str, rng: random.Random) -> Example:
    if rng.random() < NO_SCENE and not line.absent:
        return Example(typed(line.instruction, rng, typos=False), (), line.goal, family=kind)
    said = line.instruction.lower()
    spoken = [name for name in line.named if name.replace("_", " ") in said]
    absent = line.absent or {name for name in spoken if rng.random() < ABSENT}
    # The prompt seldom lists an object that goes without saying, so it may as well be absent.
    absent = absent | {name for name in line.named if name not in spoken and rng.random() < 0.5}
    names = {name: name for name in line.named}
    for name in spoken:
        unused = [other for other in SYNONYMS.get(name, ()) if other not in (*names, *line.others)]
        if unused and name not in absent and rng.random() < RENAMED:
            names[name] = rng.choice(unused)
    goal = Goal(Atom(a.predicate, tuple(names.get(n, n) for n in a.objects)) for a in line.goal)
    others = [name for name in line.others if line.absent or rng.random() > UNLISTED]
    objects = [name for name in [*names.values(), *others] if name not in absent]
    text = typed(line.instruction, rng, typos=not absent)
    return Example(text, line.scene(objects, rng), goal, family=kind)
