"""Goals and examples, and their written forms."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_jsonl, write_jsonl
from embodiflow.goals.names import name, plain, whole_characters

# EAI's JSON: the key of each kind of atom, then the keys of its predicate and its objects.
EAI_KEYS = {
    "node": ("node goals", "state", ("name",)),
    "edge": ("edge goals", "relation", ("from_name", "to_name")),
    "action": ("action goals", "action", ()),
}
ATOM_KINDS = tuple(EAI_KEYS)
# What `interpret` adds to a goal. Only a declined answer has the last two.
ANSWER_KEYS = ("confidence", "unsure", "alternatives", "reason", "missing")
ACTOR = "character"  # EAI's name for the robot.
MAX_INSTRUCTION = 2000
MAX_OBJECTS = 400
SCENE_COLUMN = "scene"  # Where a user names an example's scene graph.
NO_GOAL = "NONE"  # How the empty goal, "do nothing", is written.
# States of which an object has one at most.
EXCLUSIVE = (
    ("on", "off"),
    ("open", "closed"),
    ("plugged_in", "plugged_out"),
    ("clean", "dirty"),
    ("sitting", "lying", "standing"),
)

_TYPED_ATOM = re.compile(r"([^()]++)(?:\(([^()]*)\))?")


def atom_texts(text: str) -> list[str]:
    """The parts of a typed goal."""
    return list(
        filter(None, (part.strip().rstrip(". ") for part in re.split("[;\n]", plain(text))))
    )


class Atom(NamedTuple):
    """A state of one object, a relation between two, or an action.

    In a reference, the predicate may list alternatives: `RINSE|WASH`.
    """

    predicate: str
    objects: tuple[str, ...] = ()

    @classmethod
    def of(cls, predicate: object, *objects: object) -> "Atom":
        if len(objects) > 2:
            raise EmbodiflowError(f"{predicate} has {len(objects)} objects; the most is two")
        choices = predicate.split("|") if isinstance(predicate, str) else [predicate]
        # A capital can be longer than its small letter, as with ß, and has to read back too.
        capitals = (name(name(choice).upper()).upper() for choice in choices)
        return cls("|".join(capitals), tuple(map(name, objects)))

    @property
    def kind(self) -> str:
        return ("action", "node", "edge")[len(self.objects)]

    def choices(self) -> list["Atom"]:
        return [Atom(predicate, self.objects) for predicate in self.predicate.split("|")]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(self.objects)})" if self.objects else self.predicate


class Goal(tuple[Atom, ...]):
    """Atoms in one canonical order. An atom stands twice if two objects share a name."""

    def __new__(cls, atoms: Iterable[Atom] = ()) -> "Goal":
        order = sorted(atoms, key=lambda a: (ATOM_KINDS.index(a.kind), a.objects, a.predicate))
        return super().__new__(cls, () if order == [Atom(NO_GOAL)] else order)

    @classmethod
    def parse(cls, text: str) -> "Goal":
        """Read `CLOSED(dishwasher); ON(plate, dishwasher); SLEEP`, or `NONE`."""
        atoms = []
        for part in atom_texts(text):
            if not (match := _TYPED_ATOM.fullmatch(part)) or "," in match[1]:
                raise EmbodiflowError(
                    f"cannot read {part!r:.90}: write a goal as ON(lamp); ON(cup, table); SLEEP"
                )
            atoms.append(Atom.of(match[1], *(match[2].split(",") if match[2] else ())))
        return cls(atoms)

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Goal":
        known = [keys[0] for keys in EAI_KEYS.values()]
        if unknown := [key for key in value if key not in (*known, *ANSWER_KEYS)]:
            raise EmbodiflowError(f"a goal has no {unknown[0]!r}; its keys are {', '.join(known)}")
        atoms = []
        for key, predicate, objects in EAI_KEYS.values():
            try:
                for atom in value.get(key) or ():
                    atoms.append(Atom.of(atom[predicate], *(atom[each] for each in objects)))
            except (KeyError, TypeError):
                wanted = ", ".join((*objects, predicate))
                raise EmbodiflowError(f"{key!r} must list objects with {wanted}") from None
        return cls(atoms)

    def to_json(self) -> dict[str, list[dict[str, str]]]:
        return {
            key: [
                {**dict(zip(objects, atom.objects, strict=True)), predicate: atom.predicate}
                for atom in self
                if atom.kind == kind
            ]
            for kind, (key, predicate, objects) in EAI_KEYS.items()
        }

    def as_answer(self) -> "Goal":
        """The best that a prediction can say: each atom once, with its first alternative."""
        return Goal({atom.choices()[0] for atom in self})

    def __str__(self) -> str:
        return "; ".join(map(str, self)) or NO_GOAL


@dataclass(frozen=True)
class Example:
    """An instruction, with whatever else is known. The family groups examples of one task."""

    instruction: str
    objects: tuple[str, ...] = ()
    goal: Goal = Goal()
    title: str = ""
    family: str = ""
    id: str = ""
    columns: tuple[tuple[str, str], ...] = ()  # The user's other columns, as (name, value).
    pinned: bool = False  # Whether every future champion has to get it right.
    split: str = ""  # Empty where the hash decides.
    corrected: bool = False  # Whether its goal replaced another. It then trains.

    def __post_init__(self) -> None:
        if not self.instruction.strip():
            raise EmbodiflowError("the instruction is empty")
        if (length := len(self.title) + len(self.instruction)) > MAX_INSTRUCTION:
            raise EmbodiflowError(
                f"the instruction has {length} characters; the limit is {MAX_INSTRUCTION}"
            )
        if len(self.objects) > MAX_OBJECTS:
            raise EmbodiflowError(f"{len(self.objects)} objects; the limit is {MAX_OBJECTS}")
        object.__setattr__(self, "objects", tuple(sorted(set(map(name, self.objects)))))
        object.__setattr__(self, "columns", tuple(sorted(dict(self.columns).items())))
        cells = (text for column in self.columns for text in column)
        whole_characters("".join((self.instruction, self.title, self.family, self.id, *cells)))

    def absent(self, goal: Goal) -> tuple[str, ...]:
        """The goal's objects that the scene lacks, if there is a scene. The robot is in any."""
        named = {name for atom in goal for name in atom.objects} - {ACTOR}
        return tuple(sorted(named.difference(self.objects))) if self.objects else ()

    @property
    def task(self) -> str:
        """What examples that mean the same have in common: their family, or else their goal."""
        return self.family or str(self.goal)

    def column(self, called: str) -> str:
        """The value in one of the user's columns, whatever its case. Empty if there is none."""
        own = {"title": self.title, "family": self.family, "id": self.id, "split": self.split}
        cells = {key.casefold(): value for key, value in self.columns} | own
        return cells.get(called.strip().casefold(), "")

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Example":
        fields: dict[str, Any] = row | {"goal": Goal.from_json(row["goal"])}
        return cls(**fields)

    def to_json(self) -> dict[str, Any]:
        optional = {
            "title": self.title,
            "family": self.family,
            "id": self.id,
            "columns": dict(self.columns),
            "pinned": self.pinned,
            "split": self.split,
            "corrected": self.corrected,
        }
        return {
            "instruction": self.instruction,
            "objects": list(self.objects),
            "goal": self.goal.to_json(),
            **{key: value for key, value in optional.items() if value},
        }


class Candidate(NamedTuple):
    goal: Goal
    probability: float


class Reason(StrEnum):
    """Why an instruction got no goal."""

    NO_COMMAND = "no_command"  # A question, chatter, a prohibition, or only an exception.
    ABSENT_OBJECT = "absent_object"
    LOW_CONFIDENCE = "low_confidence"


REASONS = {
    Reason.NO_COMMAND: "this names nothing to be done",
    Reason.ABSENT_OBJECT: "the scene has no {}",
    Reason.LOW_CONFIDENCE: "no goal is likely enough",
}


@dataclass(frozen=True)
class Answer:
    """The interpreter's candidates, best first. If it declines, it is `unsure` and has no goal."""

    candidates: list[Candidate]
    unsure: bool
    reason: Reason | None = None
    missing: tuple[str, ...] = ()  # The objects that were asked for and are not in the scene.

    @property
    def goal(self) -> Goal:
        return Goal() if self.unsure else self.candidates[0].goal

    @property
    def confidence(self) -> float:
        return self.candidates[0].probability

    @property
    def why(self) -> str:
        """Its reason, in words."""
        return REASONS[self.reason].format(", ".join(self.missing)) if self.reason else ""

    @property
    def alternatives(self) -> list[Candidate]:
        return self.candidates if self.unsure else self.candidates[1:]

    def to_json(self) -> dict[str, Any]:
        others = [goal.to_json() | {"confidence": round(p, 4)} for goal, p in self.alternatives]
        details = (round(self.confidence, 4), self.unsure, others)
        why = (self.reason.value, list(self.missing)) if self.reason else ()
        return {**self.goal.to_json(), **dict(zip(ANSWER_KEYS, details + why, strict=False))}


def split_objects(text: str) -> tuple[str, ...]:
    """Read a typed list such as `cup, dish soap`."""
    parts = re.split(r"[,;\n]", plain(text))
    return tuple(part for part in parts if part.strip())


def load_examples(path: Path) -> list[Example]:
    return list(map(Example.from_json, read_jsonl(path)))


def save_examples(path: Path, examples: Iterable[Example]) -> None:
    write_jsonl(path, (example.to_json() for example in examples))
