"""MiniGrid's rules on small immutable values, which a search can hash and compare.

A cell is `y * width + x`. Headings and actions have MiniGrid's own numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

ACTIONS = ("left", "right", "forward", "pickup", "drop", "toggle")
LEFT, RIGHT, FORWARD, PICKUP, DROP, TOGGLE = range(len(ACTIONS))
OPEN, CLOSED, LOCKED = "open", "closed", "locked"
MAX_SIDE = 64


class Item(NamedTuple):
    kind: str
    color: str


class State(NamedTuple):
    """What changes during an episode."""

    cell: int
    heading: int
    holding: Item | None
    doors: tuple[str, ...]  # In the order of `World.doors`.
    items: tuple[tuple[int, Item], ...]  # Sorted by cell. Targets are not among them.


@dataclass(frozen=True)
class World:
    """What stays the same. The episode is won by doing `finish` to one of the targets."""

    width: int
    height: int
    walls: frozenset[int]
    lava: frozenset[int]
    doors: tuple[tuple[int, str], ...]  # Cell and colour.
    targets: frozenset[int]
    finish: Literal["enter", "pickup"]
    drops: bool = True  # Whether what is held can be put down.

    @cached_property
    def steps(self) -> tuple[int, int, int, int]:
        """What a step adds to a cell, for each heading."""
        return 1, self.width, -1, -self.width

    @cached_property
    def solid(self) -> frozenset[int]:
        """The cells that the agent can never stand on and play on."""
        return self.walls | self.lava | self.targets

    @cached_property
    def door_at(self) -> dict[int, int]:
        return {cell: index for index, (cell, _) in enumerate(self.doors)}

    def moves(self, state: State) -> Iterator[tuple[int, State | None]]:
        """Each action that changes something without losing, and its result: `None` for a win."""
        cell, heading, holding, doors, items = state
        yield LEFT, State(cell, (heading - 1) % 4, holding, doors, items)
        yield RIGHT, State(cell, (heading + 1) % 4, holding, doors, items)
        front = cell + self.steps[heading]
        if front in self.solid:
            if front in self.targets and self.finish == "enter":
                yield FORWARD, None
            elif front in self.targets and not holding:
                yield PICKUP, None
        elif (door := self.door_at.get(front)) is not None:
            if doors[door] == OPEN:
                yield FORWARD, State(front, heading, holding, doors, items)
            if doors[door] != LOCKED or holding == ("key", self.doors[door][1]):
                toggled = (
                    *doors[:door],
                    CLOSED if doors[door] == OPEN else OPEN,
                    *doors[door + 1 :],
                )
                yield TOGGLE, State(cell, heading, holding, toggled, items)
        elif item := dict(items).get(front):
            others = tuple(entry for entry in items if entry[0] != front)
            if not holding:
                yield PICKUP, State(cell, heading, item, doors, others)
            if item.kind == "box":  # An opened box is gone.
                yield TOGGLE, State(cell, heading, holding, doors, others)
        else:
            yield FORWARD, State(front, heading, holding, doors, items)
            if holding and self.drops:
                yield (
                    DROP,
                    State(cell, heading, None, doors, tuple(sorted((*items, (front, holding))))),
                )


class Scene(NamedTuple):
    world: World
    state: State
