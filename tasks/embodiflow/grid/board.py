"""Sets of a map's cells, and shortest routes between them.

A set of cells is an integer with one bit for each cell, so one shift moves a whole set by a step.
A set of poses is four sets of cells side by side, one for each heading.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from embodiflow.grid import agent_map as codes
from embodiflow.grid.agent_map import AgentMap, Place
from embodiflow.grid.world import FORWARD, LEFT, RIGHT, TOGGLE

Cells = int
Poses = int


class Route(NamedTuple):
    actions: list[int]  # Each starts a shortest route. There are none at the route's end.
    steps: int


class Board:
    """A map at one moment."""

    def __init__(self, known: AgentMap) -> None:
        self.known = known
        self.height, self.width = known.cells.shape[:2]
        self.size = self.height * self.width
        self.everywhere: Cells = (1 << self.size) - 1
        self._planes = np.ascontiguousarray(known.cells.reshape(-1, 3).T)
        self.kinds = _sets(self._planes[0], len(codes.KINDS))
        self.unseen, self.empty = self.kinds[codes.UNSEEN], self.kinds[codes.EMPTY]
        self.doors = self.kinds[codes.DOOR]
        self.items = self.kinds[codes.KEY] | self.kinds[codes.BALL] | self.kinds[codes.BOX]
        _, self.closed, self.locked = _sets(self._planes[2], len(codes.STATUSES))
        self.passable = self.empty | self.kinds[codes.FLOOR] | self.doors & ~self.locked
        self.here, self.front = self.cell(known.place), self.cell(known.front)

    @cached_property
    def colors(self) -> list[Cells]:
        return _sets(self._planes[1], len(codes.COLORS))

    @cached_property
    def reach(self) -> Cells:
        """Where the agent can walk without a key, and without moving anything."""
        return self.flood(self.here, self.passable)

    @cached_property
    def first_room(self) -> Cells:
        """What has been seen of the room in which the agent started, with its walls and doors."""
        inside = self.everywhere & ~(self.unseen | self.doors | self.kinds[codes.WALL])
        room = self.flood(self.cell((0, 0)), inside)
        return room | self.beside(room)

    @cached_property
    def out_of_the_way(self) -> Cells:
        """The empty cells on which a thing would cut off no other cell."""
        width, free = self.width, self.passable
        steps = 1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width
        ring = [free >> step if step > 0 else free << -step for step in steps]
        once = twice = 0  # How often the ring of neighbours goes from free to blocked.
        for before, after in zip(ring, ring[1:] + ring[:1], strict=True):
            twice |= once & before & ~after
            once |= before & ~after
        return self.empty & ~twice & ~self.beside(self.doors)

    def keys_to(self, doors: Cells) -> Cells:
        return doors and self.kinds[codes.KEY] & sum(each for each in self.colors if each & doors)

    def fitting_held_key(self, doors: Cells) -> Cells:
        held = self.known.holding
        return doors & self.colors[held.color] if held and held.kind == codes.KEY else 0

    def cell(self, place: Place) -> Cells:
        return 1 << self.known.index(place)

    def where(self, chosen: NDArray[np.bool_]) -> Cells:
        return int.from_bytes(np.packbits(chosen, axis=None, bitorder="little").tobytes(), "little")

    def array(self, cells: Cells) -> NDArray[np.bool_]:
        packed = np.frombuffer(cells.to_bytes(self.size // 8 + 1, "little"), np.uint8)
        bits = np.unpackbits(packed, count=self.size, bitorder="little")
        return bits.view(np.bool_).reshape(self.height, self.width)

    def beside(self, cells: Cells) -> Cells:
        width = self.width
        return (cells << 1 | cells >> 1 | cells << width | cells >> width) & self.everywhere

    def flood(self, cells: Cells, through: Cells) -> Cells:
        while (more := cells | self.beside(cells) & through) != cells:
            cells = more
        return cells

    def pose(self, turn: int = 0) -> Poses:
        """The agent's pose, after `turn` quarter turns to the right."""
        return self.here << (self.known.heading + turn) % 4 * self.size

    def on(self, cells: Cells) -> Poses:
        cells |= cells << self.size
        return cells | cells << 2 * self.size

    def under(self, poses: Poses) -> Cells:
        poses |= poses >> 2 * self.size
        return (poses | poses >> self.size) & self.everywhere

    def facing(self, cells: Cells) -> Poses:
        return self.step_back(self.on(cells))

    def step_back(self, poses: Poses) -> Poses:
        east, south, west, north = self._headings
        return (
            (poses >> 1 & east)
            | (poses >> self.width & south)
            | (poses << 1 & west)
            | (poses << self.width & north)
        )

    def turned(self, poses: Poses) -> Poses:
        size = self.size
        return (poses << size | poses >> size | poses << 3 * size | poses >> 3 * size) & self._all

    def looking_at(self, cells: Cells) -> Poses:
        """The poses from which one of the cells is in plain sight, straight ahead."""
        clear = self.on(self.passable & ~self.closed | self.items | self.kinds[codes.LAVA])
        poses = self.facing(cells)
        for _ in range(self.known.sight - 1):
            poses |= self.step_back(poses & clear)
        return poses

    def waves(self, ends: Iterable[Poses]) -> Iterator[Poses]:
        """The poses that are 0, 1, 2, ... steps from the end. The nth of `ends` costs n steps."""
        allowed, closed = self.on(self.passable), self.on(self.closed)
        waiting, due = iter(ends), deque([0, 0])
        while (more := next(waiting, None)) is not None or any(due):
            wave = (due.popleft() | (more or 0)) & allowed
            allowed ^= wave
            yield wave
            due[0] |= self.turned(wave) | self.step_back(wave & ~closed)
            due.append(self.step_back(wave & closed) if closed else 0)  # It has to be opened.

    def route(self, waves: Iterable[Poses]) -> Route | None:
        """The way from the agent's pose down the waves, if they reach it."""
        pose, one_less, two_less = self.pose(), 0, 0
        for steps, wave in enumerate(waves):
            if wave & pose:
                ahead = self.front << self.known.heading * self.size
                leads_on = {
                    LEFT: one_less & self.pose(-1),
                    RIGHT: one_less & self.pose(1),
                    FORWARD: not self.front & self.closed and one_less & ahead,
                    TOGGLE: self.front & self.closed and two_less & ahead,
                }
                return Route([action for action, good in leads_on.items() if good], steps)
            one_less, two_less = wave, one_less
        return None

    @cached_property
    def _all(self) -> Poses:
        return self.on(self.everywhere)

    @cached_property
    def _headings(self) -> list[Poses]:
        """Each heading's poses, without the border, onto which a shift could wrap."""
        inner = np.zeros((self.height, self.width), np.bool_)
        inner[1:-1, 1:-1] = True
        cells = self.where(inner)
        return [cells << heading * self.size for heading in range(4)]


def _sets(plane: NDArray[Any], count: int) -> list[Cells]:
    """For each value below `count`, the cells that have it."""
    values = np.arange(count, dtype=np.uint8)[:, None]
    rows = np.packbits(plane == values, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in rows]
