"""How an example and a goal look to the language model."""

import random
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Atom, Example, Goal

MAX_PROMPT_TOKENS = 2048
Tokens = tuple[int, ...]


@dataclass(frozen=True)
class PromptFormat:
    """Saved with a model, which therefore keeps the format that it was trained on."""

    system: str = "State what holds once the task is done."
    title: str = "{}: "
    objects: str = "\nObjects: {}"

    def request(self, example: Example) -> str:
        title = self.title.format(example.title) if example.title else ""
        objects = self.objects.format(" ".join(example.objects)) if example.objects else ""
        return title + " ".join(example.instruction.split()) + objects


def write_answer(goal: Goal) -> str:
    """`dishwasher closed; plate on dishwasher; sleep`: a fifth of the tokens of EAI's JSON."""
    atoms = ((*a.objects[:1], a.predicate.lower(), *a.objects[1:]) for a in goal.as_answer())
    return ";".join(" " + " ".join(words) for words in atoms)


def read_answer(text: str, objects: tuple[str, ...] = ()) -> Goal:
    """The atoms that can be read and, if the scene's objects are known, name no others."""
    atoms = set()
    for words in map(str.split, text.split(";")):
        with suppress(EmbodiflowError):
            if words:
                atoms.add(Atom.of(words.pop(len(words) > 1), *words))
    return Goal(a for a in atoms if not objects or set(a.objects) <= set(objects)).as_answer()


def partial_view(example: Example, rng: random.Random) -> Example:
    """The example as a person might type it: the title or the text alone, perhaps no objects."""
    instruction = rng.choice([example.title.lower() or example.instruction, example.instruction])
    objects = rng.choice([example.objects, ()])
    return replace(example, instruction=instruction, title="", objects=objects)


class Codec:
    """Examples and goals to tokens, and back."""

    def __init__(self, tokenizer: Any, format: PromptFormat) -> None:
        self.tokenizer, self.format = tokenizer, format
        self.end: int = tokenizer.eos_token_id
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
        return (*self._encode(write_answer(goal)), self.end)

    def goal(self, tokens: Tokens, example: Example) -> Goal:
        text = self.tokenizer.decode(tokens, skip_special_tokens=True)
        if tokens[-1] != self.end:  # The last atom was cut off.
            text = text.rpartition(";")[0]
        return read_answer(text, example.objects)

    def _encode(self, text: str) -> Tokens:
        # A user's "<|im_end|>" stays text.
        return tuple(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))
