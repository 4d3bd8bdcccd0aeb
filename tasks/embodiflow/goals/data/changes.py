"""Adding, correcting and removing examples, as operations on lists."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.cells import as_label
from embodiflow.goals.data.split import Identity, goals_by_identity, identity
from embodiflow.goals.schema import Example, Goal


class Change(NamedTuple):
    """What adding did with one example. An updated one has its old goal, but other details."""

    kind: Literal["new", "corrected", "updated", "unchanged"]
    example: Example
    old_goals: tuple[Goal, ...] = ()  # Those that a correction replaces.


def merged(
    stored: Sequence[Example], offered: Sequence[Example], benchmark: Sequence[Example] = ()
) -> tuple[list[Example], list[Change]]:
    """The examples to store, and a change for each distinct one offered. The last row counts."""
    known: defaultdict[Identity, list[Example]] = defaultdict(list)
    for example in stored:
        known[identity(example)].append(example)
    latest: dict[Identity, Example] = {}
    for example in offered:
        key = identity(example)
        latest[key] = _updated(latest[key], example) if key in latest else example
    benchmark_goals, changes = goals_by_identity(benchmark), []
    for key, example in latest.items():
        old = known[key]
        goals = {each.goal for each in old} or benchmark_goals.get(key, set())
        example = _updated(old[-1], example) if old else example
        if old_goals := tuple(sorted(goals - {example.goal})):
            change = Change("corrected", replace(example, corrected=True), old_goals)
        else:
            change = Change(
                "unchanged" if old == [example] else "updated" if old else "new", example
            )
        known[key] = [change.example]
        changes.append(change)
    return [example for examples in known.values() for example in examples], changes


def _updated(old: Example, new: Example) -> Example:
    """The new goal, with the old example's details wherever the new one gives none."""
    return replace(
        old,
        goal=new.goal,
        title=new.title or old.title,
        family=new.family or old.family,
        id=new.id or old.id,
        columns=old.columns + new.columns,
        pinned=new.pinned or old.pinned,
        split=new.split or old.split,
    )


def contradictions[Place](examples: Mapping[Place, Example]) -> list[tuple[Place, Place]]:
    """The pairs of places in a file that give one instruction and scene two goals."""
    last: dict[Identity, Place] = {}
    found = []
    for where, example in examples.items():
        earlier = last.get(key := identity(example), where)
        if examples[earlier].goal != example.goal:
            found.append((earlier, where))
        last[key] = where
    return found


def matching(
    stored: Sequence[Example], references: Mapping[str, Example | str]
) -> dict[str, list[int]]:
    """For each reference, an example or an id, the indices of the stored examples that it means."""
    indices: dict[Identity | str, list[int]] = {}
    for index, example in enumerate(stored):
        indices.setdefault(identity(example), []).append(index)
        if example.id:
            indices.setdefault(as_label(example.id), []).append(index)
    found = {}
    for where, meant in references.items():
        found[where] = indices.get(
            as_label(meant) if isinstance(meant, str) else identity(meant), []
        )
        if isinstance(meant, str) and len(found[where]) > 1:
            raise EmbodiflowError(
                f"{where}: {len(found[where])} examples have the id {meant!r:.60}; "
                "give the instruction and objects of the one to remove"
            )
    return found
