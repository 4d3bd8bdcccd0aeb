"""The cells of a user's example, in the forms that people type and that pandas writes."""

import ast
import json
import re
import unicodedata
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import NO_GOAL, Goal, atom_texts, split_objects

# What stands in a cell that nobody has filled in. It is never a predicate.
GAPS = frozenset("n/a n.a na <na> nan nat nil none null undefined tba tbc tbd todo fixme".split())
# These are not taken for an action, unless brackets follow.
NOT_ACTIONS = frozenset(
    "yes no ok true false unknown unsure unclear missing blank pending done same ditto idk xx xxx "
    "nothing do_nothing no_goal not_applicable not_sure to_do 无 没有 未知 待定 同上 なし".split()
)
SENTENCE_WORDS = frozenset("the a an is are be should must will it not".split())
ACTION_WORDS, PREDICATE_WORDS, ACTION_IDEOGRAPHS = 3, 4, 4

SPLIT_PREFIXES = {"train": "train", "val": "validation", "dev": "validation", "test": "test"}
TRUTHS = dict.fromkeys(("true", "yes", "y", "x", "1", "1.0", "pin", "pinned"), True)
TRUTHS |= dict.fromkeys(("false", "no", "n", "0", "0.0", ""), False)

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_NOT_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def as_text(value: Any) -> str:
    """Any cell as text. pandas turns a column of whole numbers into floats if it has a gap."""
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_goal(value: Any, strict: bool = True) -> Goal:
    """With `strict`, a sentence or a placeholder is an error rather than an action."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        value = _names(value) if value.lstrip().startswith("[") else _literal(value)
    if isinstance(value, list) and value and all(isinstance(atom, str) for atom in value):
        value = ";".join(value)
    if isinstance(value, str):
        return typed_goal(value) if strict else Goal.parse(value)
    if not isinstance(value, dict) or (strict and not value):
        raise EmbodiflowError(
            f"the goal has to be text such as ON(lamp) or {NO_GOAL}, or an object in EAI's form"
        )
    goal = Goal.from_json({str(key).strip().lower(): atoms for key, atoms in value.items()})
    return _without_gaps(goal) if strict else goal


@lru_cache(maxsize=4096)
def typed_goal(text: str) -> Goal:
    """A goal as a person types it, who might write a sentence or a placeholder by mistake."""
    goal, parts = _without_gaps(Goal.parse(text)), atom_texts(text)
    if not parts:
        raise EmbodiflowError(f"the goal is missing; for doing nothing, write {NO_GOAL}")
    for part in parts if goal else ():
        predicate, bracket, _ = part.partition("(")
        for choice in predicate.split("|"):
            if not (_is_predicate(choice) if bracket else _is_action(choice.strip())):
                raise EmbodiflowError(
                    f"{part!r:.90} is not a goal. Write a state as ON(lamp), a relation as "
                    f"ON(cup, table), an action as SLEEP or plug in(), and no goal as {NO_GOAL}"
                )
    return goal


def _without_gaps(goal: Goal) -> Goal:
    for atom in goal:
        if GAPS.intersection(atom.predicate.lower().split("|")):
            raise EmbodiflowError(
                f"{str(atom)!r:.90} is a placeholder. Write a goal such as ON(lamp), "
                f"or {NO_GOAL} alone for doing nothing"
            )
    return goal


def _is_predicate(text: str) -> bool:
    words = text.lower().split()
    return len(words) <= PREDICATE_WORDS and words[0] not in ("the", "a", "an")


def _is_action(text: str) -> bool:
    """One word, or a few in capitals. Chinese has no spaces, so its characters are counted."""
    words = text.lower().split()
    if not text[0].isalpha() or "_".join(words) in NOT_ACTIONS:
        return False
    if len(words) > 1:
        return text.isupper() and len(words) <= ACTION_WORDS and SENTENCE_WORDS.isdisjoint(words)
    if text.isascii():
        return len(text) > 1
    return sum(unicodedata.east_asian_width(each) == "W" for each in text) <= ACTION_IDEOGRAPHS


def as_objects(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and value.strip().lower() in GAPS:
        return ()
    if isinstance(value, str):
        value = (
            _names(value) if value.lstrip().startswith(("[", "(", "{")) else split_objects(value)
        )
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        return tuple(value)
    raise EmbodiflowError("the objects have to be a list of names")


def as_split(value: Any) -> str:
    text = as_text(value).strip().lower()
    found = next((split for start, split in SPLIT_PREFIXES.items() if text.startswith(start)), "")
    if text and not found:
        raise EmbodiflowError(f"the split is {text!r:.60}; write train, validation or test")
    return found


def as_truth(value: Any, column: str) -> bool:
    if (truth := TRUTHS.get(as_text(value).strip().lower())) is None:
        raise EmbodiflowError(f"{column} is {value!r:.60}; write yes or no")
    return truth


def _names(text: str) -> Any:
    """A list in a cell: JSON's, Python's, or NumPy's, which has no commas."""
    with suppress(*_NOT_LITERAL):
        return json.loads(text)
    if re.fullmatch(r"\s*[\[({][\s,]*[\])}]\s*", _QUOTED.sub("", text)):
        return [_literal(quoted) for quoted in _QUOTED.findall(text)]
    raise EmbodiflowError(f"cannot read the list {text!r:.60}; write it as ['cup', 'table']")


def _literal(text: str) -> Any:
    for parse in (json.loads, ast.literal_eval):
        with suppress(*_NOT_LITERAL), warnings.catch_warnings(action="ignore"):
            return parse(text.strip())
    raise EmbodiflowError(f"{text!r:.60} starts like JSON, but is not valid JSON")


def as_label(text: str) -> str:
    """7.0 and 7 are one id or family: pandas writes the first in a column that has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)
