"""How an example and a goal look to the language model."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.model.grammar import END, NOTHING, SEPARATOR, Grammar
from embodiflow.goals.model.lexicon import Lexicon
from embodiflow.goals.model.shortlist import called, shortlist
from embodiflow.goals.schema import ACTOR, Atom, Example, Goal
from embodiflow.lm.chat import Frame, Template, encode, shortened
from embodiflow.lm.tree import Tokens

MAX_TOKENS = 2048  # Of a prompt, and of an answer. Training on more takes too much memory.
ANSWER_ROOM = 256  # What a prompt leaves free of the context, or else a quarter of it.
LEAST_ROOM = 16  # For a request.


@dataclass(frozen=True)
class PromptFormat:
    """Saved with a model, which therefore keeps the format that it was trained on."""

    system: str = "State what holds once the task is done."
    objects: str = "\n{}"
    title: str = "\nTask: {}"
    guess: str = "{}?"  # A listed object for which the instruction has no name.
    most_objects: int = 32  # A longer list is a whole scene, which says little about a task.

    def request(self, example: Example, listed: Sequence[str] | None = None) -> str:
        """With only the `listed` objects, if those are given."""
        names = "".join(map(_spaced, example.objects if listed is None else listed))
        objects = self.objects.format(names) if example.objects else ""
        title = self.title.format(example.title) if example.title else ""
        return " ".join(example.instruction.split()) + objects + title


def answer_words(atoms: Iterable[Atom]) -> list[str]:
    """`dishwasher closed; plate on dishwasher; sleep`: a third of the tokens of EAI's JSON."""
    phrases = ((*a.objects[:1], a.predicate.lower(), *a.objects[1:]) for a in atoms)
    return [word for words in phrases for word in (SEPARATOR, *words)][1:] or [NOTHING]


def write_answer(goal: Goal) -> str:
    return "".join(map(_spaced, answer_words(goal.as_answer())))


def read_answer(text: str) -> Goal:
    """The atoms that can be read."""
    atoms = set()
    for words in map(str.split, text.split(SEPARATOR)):
        with suppress(EmbodiflowError):
            if words and words != NOTHING.split():
                atoms.add(Atom.of(words.pop(len(words) > 1), *words))
    return Goal(atoms).as_answer()


def _spaced(word: str) -> str:
    return word if word == SEPARATOR else " " + word


class Codec:
    """Examples and goals to tokens, and back. Of its tokenizer it needs `encode` and `decode`."""

    def __init__(
        self,
        tokenizer: Any,
        format: PromptFormat,
        frame: Frame,
        context: int | None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.lexicon = lexicon
        self.listed = lru_cache(maxsize=1024)(self._listed)
        self.tokenizer, self.format, self.frame, self.end = tokenizer, format, frame, frame.end
        self.context = context or 2 * MAX_TOKENS
        self.spell = lru_cache(maxsize=65536)(self._spell)
        # A space that ends the frame is part of the request's first token.
        before = frame.before.rstrip(" ")
        self._space = frame.before.removeprefix(before)
        self._before = tuple(tokenizer.encode(before, add_special_tokens=False))
        self._after = encode(tokenizer, frame.after, control=True)
        longest = min(MAX_TOKENS, self.context - min(ANSWER_ROOM, self.context // 4))
        self.room = longest - len(self._before) - len(self._after)

    @classmethod
    def create(
        cls,
        tokenizer: Any,
        format: PromptFormat,
        context: int | None,
        lexicon: Lexicon | None = None,
    ) -> "Codec":
        """Render the chat template, without the system prompt if that leaves too little room."""
        for tried in (format, replace(format, system="")):
            codec = cls(tokenizer, tried, Template(tokenizer).frame(tried.system), context, lexicon)
            if codec.room >= LEAST_ROOM:
                return codec
        raise EmbodiflowError(f"the backbone reads {context} tokens, too few for a request")

    def prompt(self, example: Example) -> Tokens:
        """A request that is too long loses its list of objects first, and then its middle."""
        request = self._request(example)
        if len(request) > self.room:
            request = shortened(self._request(replace(example, objects=())), self.room)
        return self._before + request + self._after

    def _listed(self, example: Example) -> dict[str, bool]:
        """The objects in the prompt, and whether each is more than a guess.

        A titled task's short list is shown whole, as EAI does.
        """
        short = len(example.objects) <= self.format.most_objects
        if not self.lexicon or (short and example.title):
            return dict.fromkeys(example.objects if short else (), True)
        things = tuple(name for name in example.objects if name != ACTOR)
        return shortlist(f"{example.title} {example.instruction}", things, self.lexicon)

    def grounded(self, goal: Goal, example: Example) -> tuple[Goal, int]:
        """With the scene's `sofa` where the model wrote `couch`, which is then not absent.

        It also gives the number of goals that would fit as well, if several objects are so called.
        """
        if not self.lexicon or not (absent := example.absent(goal)):
            return goal, 1
        used = {name for atom in goal for name in atom.objects}
        others = [name for name in example.objects if name not in used]
        found = {name: called(name, others, self.lexicon) or [name] for name in absent}
        atoms = {Atom(a.predicate, tuple(found.get(o, [o])[0] for o in a.objects)) for a in goal}
        return Goal(atoms), math.prod(map(len, found.values()))

    def cuts(self, example: Example) -> bool:
        """Whether the model is shown only a part of the instruction."""
        return len(self._request(replace(example, objects=()))) > self.room

    def room_after(self, prompt: Tokens) -> int:
        return min(MAX_TOKENS, self.context - len(prompt))

    def answer(self, goal: Goal, example: Example | None = None) -> Tokens:
        """Its atoms come in the order of their objects in the example's prompt, and actions last.

        The model can then write them down as it reads, and need not sort them. Of one object's
        states the shortest comes first, so `oven on` starts alike with `oven closed` or without.
        """
        if not example:
            return self.atoms(goal.as_answer())
        listed, text = [ACTOR, *self.listed(example)], example.instruction.lower()

        def place(name: str) -> int:
            if name in listed:
                return listed.index(name)
            return len(listed) + len(text.partition(name.replace("_", " "))[0])

        def order(atom: Atom) -> tuple[bool, int, int, list[int], int]:
            places = list(map(place, atom.objects))
            return not places, max(places, default=0), -len(places), places, len(atom.predicate)

        return self.atoms(sorted(goal.as_answer(), key=order))

    def atoms(self, atoms: Iterable[Atom]) -> Tokens:
        return tuple(token for word in (*answer_words(atoms), END) for token in self.spell(word))

    def goal(self, tokens: Tokens, grammar: Grammar | None = None) -> Goal:
        if grammar:
            return read_answer(SEPARATOR.join(map(" ".join, grammar.atoms(tokens))))
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        if tokens[-1] == self.end:
            return read_answer(self.tokenizer.decode(tokens[:-1], **options))
        return read_answer(self.tokenizer.decode(tokens, **options).rpartition(SEPARATOR)[0])

    def _request(self, example: Example) -> Tokens:
        listed = self.listed(example).items()
        names = [name if named else self.format.guess.format(name) for name, named in listed]
        request = self.format.request(example, names)
        return encode(self.tokenizer, self._space + request)

    def _spell(self, word: str) -> Tokens:
        if word == END:
            return (self.end,)
        if not (tokens := encode(self.tokenizer, _spaced(word))):
            raise EmbodiflowError(f"the backbone's tokenizer has no way to write {word!r}")
        return tokens
