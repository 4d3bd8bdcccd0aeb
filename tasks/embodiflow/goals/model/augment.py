"""Other ways in which a training example could have been put, or got wrong."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.schema import ACTOR, MAX_OBJECTS, Atom, Example, Goal

CLUTTER = (4, 16, 64, 200)  # How many other examples lend a scene their objects.
NEAR = 0.3  # The share of practice commands that are about the objects of the example.
TITLE_ONLY = 0.08  # The share of views in which the title is the instruction.


def partial_view(example: Example, others: Sequence[Example], rng: random.Random) -> Example:
    """As a robot would get it: with no title, and most often among the objects of other tasks."""
    lenders = rng.choices(others, k=rng.choice(CLUTTER))
    clutter = [name for other in lenders for name in other.objects]
    scene = tuple(dict.fromkeys([*example.objects, *clutter]))[:MAX_OBJECTS]
    [objects] = rng.choices([scene, example.objects, ()], [7, 1, 2]) if example.objects else [()]
    brief = example.title and rng.random() < TITLE_ONLY
    text = example.title.lower() if brief else example.instruction
    return replace(example, instruction=text, title="", objects=objects)


class Rehearsal:
    """Practice commands to show beside an example, so that training on it undoes none of them.

    Some are about the example's own objects. Those are the ones that it is likeliest to undo.
    """

    def __init__(self, commands: Sequence[Example]) -> None:
        self.commands = commands
        self._about: defaultdict[str, list[Example]] = defaultdict(list)
        for command in commands:
            for name in _named(command.goal):
                self._about[name].append(command)

    def beside(self, example: Example, count: float, rng: random.Random) -> list[Example]:
        """That many on average."""
        near = [self._about[name] for name in _named(example.goal) if name in self._about]
        return [
            rng.choice(rng.choice(near) if near and rng.random() < NEAR else self.commands)
            for _ in range(int(count + rng.random()) if self.commands else 0)
        ]


def _named(goal: Goal) -> list[str]:
    return sorted({name for atom in goal for name in atom.objects} - {ACTOR})


def renamed(example: Example, names: Sequence[str], rng: random.Random) -> Example:
    """With one object of the goal called something else throughout.

    The answer can then only be copied from the request, not recalled.
    """
    used = _named(example.goal)
    if not used or (new := rng.choice(names)) in (*example.objects, *used, ACTOR):
        return example
    old = rng.choice(used)
    mention = re.compile(rf"\b{re.escape(old.replace('_', ' '))}\b", re.IGNORECASE)
    title, text = (
        mention.sub(new.replace("_", " "), t) for t in (example.title, example.instruction)
    )
    shown = example.objects and example.title  # Only then does the prompt list every object.
    if not shown and (title, text) == (example.title, example.instruction):
        return example

    def swap(objects: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in objects)

    goal = Goal(Atom(atom.predicate, swap(atom.objects)) for atom in example.goal)
    return replace(example, instruction=text, title=title, objects=swap(example.objects), goal=goal)


def perturbed(example: Example, vocabulary: Vocabulary, rng: random.Random) -> Goal:
    """The reference with one mistake: an atom dropped, reversed, altered or added.

    A model that has learned its training set samples few mistakes for CORE to learn from.
    """
    atoms = list(example.goal.as_answer())
    atom = atoms.pop(rng.randrange(len(atoms)))
    predicates = (vocabulary.actions, vocabulary.states, vocabulary.relations)[len(atom.objects)]
    altered = atom._replace(predicate=rng.choice(predicates).upper())
    choices = [[], [altered], [atom, altered]]
    if len(atom.objects) == 2:
        choices.append([atom._replace(objects=atom.objects[::-1])])
    if atom.objects and example.objects:
        choices.append([atom._replace(objects=(*atom.objects[:-1], rng.choice(example.objects)))])
    return Goal(atoms + rng.choice(choices)).as_answer()
