"""Which tokens may come next, so that every answer is a valid goal about the scene."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from embodiflow.goals.schema import ACTOR, ATOM_KINDS, EXCLUSIVE, Example
from embodiflow.lm.tree import Tokens

Words = tuple[str, ...]

SEPARATOR, END = ";", ""
# The empty goal. It is about as long as others, since scores and losses are means over tokens.
NOTHING = "nothing to do"


@dataclass(frozen=True)
class Vocabulary:
    """The words of the training examples. It is open: a new example can bring new ones."""

    states: Sequence[str]
    relations: Sequence[str]
    actions: Sequence[str]
    objects: Sequence[str]
    absent_objects: bool = False  # Whether a goal may name what the scene lacks, so as to say so.
    implied: Sequence[str] = ()  # What it may name so, though no instruction does.

    @classmethod
    def of(cls, examples: Iterable[Example], commands: Sequence[Example] = ()) -> "Vocabulary":
        """Practice commands bring no objects, since the model is to copy those from the request."""
        practised = cls((), (), (), ()).extended(commands)
        actors = [ACTOR] if ACTOR in practised.objects else []
        absent = [(name, c.instruction.lower()) for c in commands for name in c.absent(c.goal)]
        implied = sorted({name for name, text in absent if name.replace("_", " ") not in text})
        practised = replace(practised, objects=actors, absent_objects=bool(absent), implied=implied)
        return practised.extended(examples)

    def extended(self, examples: Iterable[Example]) -> "Vocabulary":
        known = (self.states, self.relations, self.actions, self.objects)
        words = dict(zip((*ATOM_KINDS, ""), map(set, known), strict=True))
        for example in examples:
            words[""].update(example.objects)
            for atom in example.goal:
                words[""].update(atom.objects)
                words[atom.kind].update(atom.predicate.lower().split("|"))
        states, relations, actions, objects = map(sorted, words.values())
        return Vocabulary(states, relations, actions, objects, self.absent_objects, self.implied)


class Place(NamedTuple):
    """How far an answer has got: whole atoms, whole words of the next, and tokens of a word."""

    atoms: frozenset[Words] = frozenset()
    words: Words = ()
    tokens: Tokens = ()


class Grammar:
    """`action`, `object state` and `object relation object`, with no repeat or contradiction."""

    start = Place()

    def __init__(
        self, vocabulary: Vocabulary, objects: Sequence[str], spell: Callable[[str], Tokens]
    ) -> None:
        self.vocabulary, self.objects, self.spell = vocabulary, objects, spell
        self._moves: dict[Place, dict[int, Place]] = {}
        self._words: dict[tuple[frozenset[Words], Words], list[str]] = {}

    def moves(self, place: Place) -> dict[int, Place]:
        """Each token that is allowed here, and where it leads."""
        if place in self._moves:
            return self._moves[place]
        atoms, words, tokens = place
        if (atoms, words) not in self._words:
            self._words[atoms, words] = self._next_words(atoms, words)
        moves = {}
        for word in self._words[atoms, words]:
            spelled = self.spell(word)
            if spelled == tokens:
                after = (
                    Place(atoms | {words}) if word == SEPARATOR else Place(atoms, (*words, word))
                )
                moves.update(self.moves(after))
            elif spelled[: len(tokens)] == tokens:
                moves[spelled[len(tokens)]] = Place(atoms, words, spelled[: len(tokens) + 1])
        self._moves[place] = moves
        return moves

    def atoms(self, answer: Tokens) -> frozenset[Words]:
        """The whole atoms of an answer, in the very words that a tokenizer may fail to decode."""
        place = self.start
        for token in answer:
            place = self.moves(place)[token]
        closed = place.tokens in (self.spell(SEPARATOR), self.spell(END))
        return (place.atoms | {place.words} if closed else place.atoms) - {(NOTHING,)}

    def _next_words(self, atoms: frozenset[Words], words: Words) -> list[str]:
        vocabulary, done = self.vocabulary, [SEPARATOR, END]
        match words:
            case ():
                subjects = [name for name in self.objects if self._can_say_more(atoms, name)]
                actions = [action for action in vocabulary.actions if (action,) not in atoms]
                return subjects + actions + ([] if atoms else [NOTHING]) or [END]
            case (first,) if first == NOTHING:
                return [END]
            case (first,):
                whole = first in vocabulary.actions and words not in atoms
                predicates = self._predicates(atoms, first) if first in self.objects else []
                return [*predicates, *(done if whole else ())]
            case (subject, predicate):
                whole = self._is_new_state(atoms, subject, predicate)
                return [*self._targets(atoms, subject, predicate), *(done if whole else ())]
        return done

    def _can_say_more(self, atoms: frozenset[Words], subject: str) -> bool:
        return next(iter(self._predicates(atoms, subject)), None) is not None

    def _predicates(self, atoms: frozenset[Words], subject: str) -> Iterable[str]:
        yield from (s for s in self.vocabulary.states if self._is_new_state(atoms, subject, s))
        yield from (r for r in self.vocabulary.relations if any(self._targets(atoms, subject, r)))

    def _is_new_state(self, atoms: frozenset[Words], subject: str, state: str) -> bool:
        rivals = next((group for group in EXCLUSIVE if state in group), (state,))
        return state in self.vocabulary.states and not any((subject, r) in atoms for r in rivals)

    def _targets(self, atoms: frozenset[Words], subject: str, relation: str) -> Iterable[str]:
        if relation not in self.vocabulary.relations:
            return ()
        stacked = relation in ("on", "inside")  # Neither holds both ways round.
        return (
            name
            for name in self.objects
            if name != subject
            and (subject, relation, name) not in atoms
            and not (stacked and (name, relation, subject) in atoms)
        )
