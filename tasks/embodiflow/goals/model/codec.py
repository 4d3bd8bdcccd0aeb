"""How an example and a goal look to the language model."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.model.grammar import END, SEPARATOR, Tokens
from embodiflow.goals.schema import Atom, Example, Goal

MAX_PROMPT_TOKENS = 2048


@dataclass(frozen=True)
class PromptFormat:
    """Saved with a model, which therefore keeps the format that it was trained on."""

    system: str = "State what holds once the task is done."
    objects: str = "\nObjects: {}"
    title: str = "\nTask: {}"
    most_objects: int = 32  # A whole scene says little about a task, and is left to the grammar.

    def request(self, example: Example) -> str:
        title = self.title.format(example.title) if example.title else ""
        listed = 0 < len(example.objects) <= self.most_objects
        objects = self.objects.format(" ".join(example.objects)) if listed else ""
        return " ".join(example.instruction.split()) + objects + title


def answer_words(atoms: Iterable[Atom]) -> list[str]:
    """`dishwasher closed; plate on dishwasher; sleep`: a third of the tokens of EAI's JSON."""
    phrases = ((*a.objects[:1], a.predicate.lower(), *a.objects[1:]) for a in atoms)
    return [word for words in phrases for word in (SEPARATOR, *words)][1:]


def write_answer(goal: Goal) -> str:
    return "".join(map(_spaced, answer_words(goal.as_answer())))


def read_answer(text: str) -> Goal:
    """The atoms that can be read."""
    atoms = set()
    for words in map(str.split, text.split(SEPARATOR)):
        with suppress(EmbodiflowError):
            if words:
                atoms.add(Atom.of(words.pop(len(words) > 1), *words))
    return Goal(atoms).as_answer()


def _spaced(word: str) -> str:
    return word if word == SEPARATOR else " " + word


class Codec:
    """Examples and goals to tokens, and back."""

    def __init__(self, tokenizer: Any, format: PromptFormat) -> None:
        self.tokenizer, self.format = tokenizer, format
        self.end: int = tokenizer.eos_token_id
        self.spell = lru_cache(maxsize=65536)(self._spell)
        chat = [{"role": "system", "content": format.system}, {"role": "user", "content": "\0"}]
        frame = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        self._before, self._after = (
            tuple(tokenizer.encode(part, add_special_tokens=False)) for part in frame.split("\0")
        )

    def prompt(self, example: Example) -> Tokens:
        tokens = self._before + self._encode(self.format.request(example)) + self._after
        if len(tokens) > MAX_PROMPT_TOKENS:
            raise EmbodiflowError(
                f"{example.instruction[:40]!r} and its objects make {len(tokens)} tokens; "
                f"the limit is {MAX_PROMPT_TOKENS}"
            )
        return tokens

    def answer(self, goal: Goal) -> Tokens:
        return self.atoms(goal.as_answer())

    def atoms(self, atoms: Iterable[Atom]) -> Tokens:
        return tuple(token for word in (*answer_words(atoms), END) for token in self.spell(word))

    def goal(self, tokens: Tokens) -> Goal:
        text = self.tokenizer.decode(tokens, skip_special_tokens=True)
        cut_off = tokens[-1] != self.end
        return read_answer(text.rpartition(SEPARATOR)[0] if cut_off else text)

    def _spell(self, word: str) -> Tokens:
        return (self.end,) if word == END else self._encode(_spaced(word))

    def _encode(self, text: str) -> Tokens:
        # A user's "<|im_end|>" stays text.
        return tuple(
            self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        )
