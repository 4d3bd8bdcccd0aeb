"""The training examples, kept beside the model: similar ones vote on the atoms of a goal.

A small model learns rare tasks poorly from a handful of examples, but they can be looked up.
Nor does the model see a whole scene, so only the memory knows what is usually asked for in it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embodiflow.goals.data.split import Identity, identity, is_pinned, normalise
from embodiflow.goals.model.continued import lesson_id
from embodiflow.goals.model.similarity import SetIndex, TextIndex
from embodiflow.goals.schema import Atom, Example, Goal

NEIGHBOURS = 10
SHARPNESS = 4  # A neighbour's vote is its similarity to this power.
HALF_TRUST = 0.03  # The sum of votes at which a recollection counts half.
SCENE_SHARPNESS = 16  # Two scenes are one place by their share of common objects, to this power.
SCENES = 100  # The most that are taken for the request's place.
SAME_PLACE = 0.3  # What an example from that place gains in similarity.


class Recollection(NamedTuple):
    """What the neighbours of one request say."""

    chances: dict[Atom, float]
    nearest: list[Goal]
    trust: float
    same_title: bool
    met: frozenset[str]  # The objects that they have a say on.
    nothing: float = 0  # The share of their votes for doing nothing.
    habits: Mapping[Goal, float] = {}  # How often each goal was asked for in this place.
    taught: Goal | None = None  # The goal that a person insisted on, for this very request.

    def goals(self) -> list[Goal]:
        """Its candidates: the atoms that most vote for, and the nearest example's own goal."""
        voted = Goal(atom for atom, chance in self.chances.items() if chance > 0.5)
        taught = [] if self.taught is None else [self.taught]
        return [voted, *self.nearest, *taught] if voted else self.nearest + taught

    def support(self, goal: Goal) -> float:
        """About the F1 that they expect of it. They take no side on objects that they never met."""
        if not goal:
            return self.trust * self.nothing
        atoms = [atom for atom in goal if self.met.issuperset(atom.objects)]
        expected = sum(self.chances.get(atom, 0) for atom in atoms)
        return self.trust * 2 * expected / ((len(atoms) + sum(self.chances.values())) or 1)


NOTHING = Recollection({}, [], 0, False, frozenset())


class Memory:
    def __init__(
        self, examples: Sequence[Example], most_objects: int, lessons: Collection[int] = ()
    ) -> None:
        """A request with over `most_objects` objects is taken to list a whole scene."""
        self.examples = examples
        self.most_objects, self._lessons = most_objects, set(lessons)
        self._titles = np.array([normalise(example.title) for example in self.examples])

    def recall(self, requests: Sequence[Example]) -> Iterator[Recollection]:
        if not self.examples:
            yield from [NOTHING] * len(requests)
            return
        for request in requests:
            scenes, owners = self._scenes
            here = scenes.overlaps(request.objects) ** SCENE_SHARPNESS
            alike = self._index.similarities(self._text(request))
            found = self._vote(request, alike * (1 + SAME_PLACE * here[owners]))
            taught = self._taught.get(identity(request))
            yield found._replace(habits=self._habits(here), taught=taught)

    @cached_property
    def _taught(self) -> dict[Identity, Goal]:
        """Pinned examples, corrections, and what the model was continued on."""
        return {
            identity(e): e.goal.as_answer()
            for e in self.examples
            if is_pinned(e) or e.corrected or (self._lessons and lesson_id(e) in self._lessons)
        }

    @cached_property
    def _scenes(self) -> tuple[SetIndex, np.ndarray]:
        """The distinct scenes, and the number of each example's."""
        numbers: dict[tuple[str, ...], int] = {}
        owners = [numbers.setdefault(example.objects, len(numbers)) for example in self.examples]
        return SetIndex(list(numbers)), np.array(owners)

    @cached_property
    def _asked(self) -> dict[int, Counter[Goal]]:
        """The goals in each scene."""
        asked: defaultdict[int, Counter[Goal]] = defaultdict(Counter)
        for number, example in zip(self._scenes[1].tolist(), self.examples, strict=True):
            asked[number][example.goal] += 1
        return asked

    def _habits(self, here: np.ndarray) -> dict[Goal, float]:
        habits: defaultdict[Goal, float] = defaultdict(float)
        [near] = (here > 0.01).nonzero()
        for number in near[np.argsort(-here[near], kind="stable")][:SCENES].tolist():
            for goal, count in self._asked[number].items():
                habits[goal.as_answer()] += count * float(here[number])
        return habits

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(list(map(self._text, self.examples)))

    def _text(self, example: Example) -> str:
        # With no title to outweigh them, familiar objects would make any words seem familiar.
        short = example.title and len(example.objects) <= self.most_objects
        listed = example.objects if short else ()
        return " ".join([*[example.title] * 3, example.instruction, *listed]).replace("_", " ")

    def _vote(self, request: Example, similarities: np.ndarray) -> Recollection:
        scene = set(request.objects)
        listed = 0 < len(scene) <= self.most_objects
        namesakes = (self._titles == normalise(request.title)) & bool(request.title)
        order = np.argsort(-similarities, kind="stable")

        def possible(goal: Sequence[Atom]) -> bool:
            return not scene or all(scene.issuperset(atom.objects) for atom in goal)

        voters: list[tuple[float, Example]] = []
        for index in order[namesakes[order]] if namesakes.any() else order:
            if listed or possible(self.examples[index].goal):
                voters.append(
                    (float(similarities[index]) ** SHARPNESS + 1e-9, self.examples[index])
                )
            if len(voters) == NEIGHBOURS:
                break
        votes: defaultdict[Atom, float] = defaultdict(float)
        for weight, voter in voters:
            for atom in voter.goal.as_answer():
                votes[atom] += weight

        def turnout(atom: Atom) -> float:
            """Given a short list of objects, an example that lacked the atom's own abstains."""
            return sum(w for w, e in voters if not listed or _objects(e).issuperset(atom.objects))

        total = sum(weight for weight, _ in voters)
        met = frozenset().union(*(_objects(voter) for _, voter in voters))
        return Recollection(
            {atom: count / turnout(atom) for atom, count in votes.items() if possible([atom])},
            [voter.goal.as_answer() for _, voter in voters if possible(voter.goal)][:1],
            total / (total + HALF_TRUST),
            bool(namesakes.any()),
            met,
            sum(weight for weight, voter in voters if not voter.goal) / (total or 1),
        )


def _objects(example: Example) -> set[str]:
    return {*example.objects, *(name for atom in example.goal for name in atom.objects)}
