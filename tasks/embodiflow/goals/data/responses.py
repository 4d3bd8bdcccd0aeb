"""Answers in EAI's layout, `[{"identifier", "llm_output"}]`: ours to export, anyone's to score."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.split import OWN, PIN
from embodiflow.goals.schema import EAI_KEYS, Atom, Example, Goal
from embodiflow.tables import read_text

MAX_ANSWER = 50_000
_KEYS = {keys[0] for keys in EAI_KEYS.values()}


def as_responses(examples: Sequence[Example], goals: Sequence[Goal]) -> list[dict[str, str]]:
    """The answers to EAI's own examples."""
    return [
        {"identifier": example.id, "llm_output": json.dumps(goal.to_json())}
        for example, goal in zip(examples, goals, strict=True)
        if example.id and not example.id.startswith((OWN, PIN))
    ]


def read_responses(path: Path) -> dict[str, Goal | None]:
    """Each identifier's goal, or `None` where its answer cannot be read."""
    try:
        rows = json.loads(read_text(path))
        answers = [(str(row["identifier"]).strip(), row["llm_output"]) for row in rows]
    except (ValueError, RecursionError) as error:
        raise EmbodiflowError(f"{path} is not valid JSON: {error}") from None
    except (KeyError, TypeError):
        raise EmbodiflowError(
            f"{path} has to list objects with identifier and llm_output"
        ) from None
    goals: dict[str, Goal | None] = {}
    for identifier, answer in answers:
        if identifier in goals:
            raise EmbodiflowError(f"{path} answers {identifier} twice")
        goals[identifier] = parse_response(
            answer if isinstance(answer, str) else json.dumps(answer)
        )
    return goals


def parse_response(text: str) -> Goal | None:
    """The last goal object in a model's answer, whatever prose or code fences surround it."""
    if len(text) > MAX_ANSWER:
        return None
    for value in reversed(list(_objects(text))):
        fields = {str(key).lower().replace("_", " "): atoms for key, atoms in value.items()}
        if _KEYS & fields.keys():
            return Goal(_atoms(fields))
    return None


def _objects(text: str) -> Iterator[dict[Any, Any]]:
    """The readable `{...}` spans that mention goals, in the order in which they close."""
    opened = []
    for brace in re.finditer(r"[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            span = text[opened.pop() : brace.end()]
            if "goals" in span.lower() and isinstance(value := _literal(span), dict):
                yield value


def _literal(span: str) -> Any:
    span = re.sub(r"(?m)(?<=[\s,\]}])//.*$", "", span.replace("\\_", "_"))
    # Python's syntax allows single quotes and trailing commas, but not 'the cat's bowl'.
    unquoted = re.sub(r"(?<=\w)'(?=\w)", r"\\'", span)
    for parse, source in (json.loads, span), (ast.literal_eval, unquoted):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(source)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _atoms(fields: dict[str, Any]) -> Iterator[Atom]:
    """A malformed entry is kept as an atom that matches nothing, so junk always costs."""
    for key, predicate, objects in EAI_KEYS.values():
        entries = fields.get(key) or []
        for entry in filter(None, entries if isinstance(entries, list) else [entries]):
            try:
                yield Atom.of(entry[predicate], *(entry[each] for each in objects))
            except (EmbodiflowError, KeyError, TypeError):
                yield Atom(f"?{entry!s:.200}", ("?",) * len(objects))
