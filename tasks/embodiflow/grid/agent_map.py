"""The map that an agent builds from MiniGrid's observations and its own actions.

    known = AgentMap(observation)        # after `env.reset()`
    known.update(action, observation)    # after each `env.step(action)`

A place is `(x, y)` counted from where the agent started, with MiniGrid's axes: x grows to the east
and y to the south. This file needs only numpy, and never sees the environment.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.world import CLOSED, FORWARD, LOCKED, OPEN

# In the order of MiniGrid's numbers.
KINDS = ("unseen", "empty", "wall", "floor", "door", "key", "ball", "box", "goal", "lava")
COLORS = ("red", "green", "blue", "purple", "yellow", "grey")
STATUSES = (OPEN, CLOSED, LOCKED)
UNSEEN, EMPTY, WALL, FLOOR, DOOR, KEY, BALL, BOX, GOAL, LAVA = range(len(KINDS))
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # For each heading.
MAX_VIEW = 31
MAX_SIDE = 256

Place = tuple[int, int]
Codes = NDArray[np.uint8]


class Thing(NamedTuple):
    """What is in a cell, as indices into `KINDS`, `COLORS` and `STATUSES`."""

    kind: int
    color: int = 0
    status: int = 0

    @property
    def can_be_entered(self) -> bool:
        return self.kind in (EMPTY, FLOOR, GOAL, LAVA) or (self.kind == DOOR and not self.status)


class AgentMap:
    def __init__(self, observation: Mapping[str, Any]) -> None:
        view, self.heading = read(observation)
        self.start_heading = self.heading
        self.place: Place = (0, 0)
        self.sight = len(view) - 1  # How many cells ahead it can see.
        self.cells: Codes = np.array([[Thing(EMPTY)]], np.uint8)  # Indexed [row, column].
        self.corner: Place = (0, 0)  # The place of `cells[0, 0]`.
        self.holding: Thing | None = None
        self.held_from: Place = (0, 0)  # Where the thing in its hands lay at the start.
        self.moved: dict[Place, Place] = {}  # For each thing that it put down, the same.
        self._look(view)

    @property
    def front(self) -> Place:
        (x, y), (east, south) = self.place, STEPS[self.heading]
        return x + east, y + south

    def at(self, place: Place) -> Thing:
        row, column = place[1] - self.corner[1], place[0] - self.corner[0]
        if 0 <= row < self.cells.shape[0] and 0 <= column < self.cells.shape[1]:
            return Thing(*self.cells[row, column].tolist())
        return Thing(UNSEEN)

    def index(self, place: Place) -> int:
        """Where a place is among the cells, counted row by row."""
        return int((place[1] - self.corner[1]) * self.cells.shape[1] + place[0] - self.corner[0])

    def update(self, action: int, observation: Mapping[str, Any]) -> None:
        """Take in what the agent sees after `action`."""
        view, heading = read(observation)
        if len(view) != self.sight + 1:
            raise EmbodiflowError("the view has changed its size within an episode")
        turned, self.heading = heading != self.heading, heading
        if not turned and self.at(self.front).can_be_entered:
            stay, go = self.place, self.front
            expected, other = (go, stay) if action == FORWARD else (stay, go)
            # An action can slip. The view shows it, unless both places look the same.
            slipped = not self._fits(view, expected) and self._fits(view, other)
            self.place = other if slipped and self._held(view) == self.holding else expected
        held = self.holding
        self._look(view)
        if self.holding and not held:
            self.held_from = self.moved.pop(self.front, self.front)
        elif held and not self.holding:
            self.moved[self.front] = self.held_from

    def around(self, radius: int) -> Codes:
        """The square of cells round the agent, turned so that it faces the top row."""
        row, column = self.place[1] - self.corner[1], self.place[0] - self.corner[0]
        top, left = max(0, row - radius), max(0, column - radius)
        part = self.cells[top : row + radius + 1, left : column + radius + 1]
        square = np.zeros((2 * radius + 1, 2 * radius + 1, 3), np.uint8)
        top, left = top - row + radius, left - column + radius
        square[top : top + part.shape[0], left : left + part.shape[1]] = part
        return np.rot90(square, self.heading + 1)

    def _look(self, view: Codes) -> None:
        self._make_room()
        where, seen = self._visible(view, self.place)
        self.cells.reshape(-1, 3)[where] = seen
        self.holding = self._held(view)

    def _held(self, view: Codes) -> Thing | None:
        """MiniGrid draws what the agent carries in the agent's own cell."""
        thing = Thing(*view[len(view) // 2, -1].tolist())
        return thing if thing.kind in (KEY, BALL, BOX) else None

    def _visible(self, view: Codes, place: Place) -> tuple[NDArray[np.intp], Codes]:
        offsets = _offsets(len(view), self.heading, self.cells.shape[1])
        shown = (view[..., 0] != UNSEEN) & (offsets != 0)
        return offsets[shown] + self.index(place), view[shown]

    def _fits(self, view: Codes, place: Place) -> bool:
        where, seen = self._visible(view, place)
        kinds = self.cells.reshape(-1, 3)[where, 0]
        return bool(((kinds == seen[:, 0]) | (kinds == UNSEEN)).all())

    def _make_room(self) -> None:
        """Keep a border of unseen cells round all that the agent could see from here."""
        (height, width, _), reach = self.cells.shape, self.sight + 1
        row, column = self.place[1] - self.corner[1], self.place[0] - self.corner[0]
        gaps = row, height - 1 - row, column, width - 1 - column
        if min(gaps) >= reach:
            return
        top, bottom, left, right = (max(0, reach - gap) for gap in gaps)
        if max(top + height + bottom, left + width + right) > MAX_SIDE:
            raise EmbodiflowError(f"the agent's map has grown past {MAX_SIDE} cells a side")
        cells = np.zeros((top + height + bottom, left + width + right, 3), np.uint8)
        cells[top : top + height, left : left + width] = self.cells
        self.cells, self.corner = cells, (self.corner[0] - left, self.corner[1] - top)


def read(observation: Mapping[str, Any]) -> tuple[Codes, int]:
    """The view and the heading of an observation, checked."""
    if not isinstance(observation, Mapping) or not {"image", "direction"} <= observation.keys():
        raise EmbodiflowError("an observation needs MiniGrid's `image` and `direction`")
    if (heading := observation["direction"]) not in range(4):
        raise EmbodiflowError(f"`direction` is {heading!r}, but has to be 0, 1, 2 or 3")
    try:
        view = np.asarray(observation["image"])
    except ValueError:
        raise EmbodiflowError("the rows of `image` differ in length") from None
    side = len(view) if view.ndim else 0
    if view.shape != (side, side, 3) or side not in range(3, MAX_VIEW + 1, 2):
        raise EmbodiflowError(f"`image` has the shape {view.shape}; MiniGrid's is (7, 7, 3)")
    if not are_codes(view):
        raise EmbodiflowError("`image` has to hold MiniGrid's numbers for kind, colour and state")
    return view.astype(np.uint8, copy=False), int(heading)


def are_codes(cells: NDArray[Any]) -> bool:
    limits = len(KINDS), len(COLORS), len(STATUSES)
    return cells.dtype.kind in "iu" and bool(((cells >= 0) & (cells < limits)).all())


@cache
def _offsets(side: int, heading: int, width: int) -> NDArray[np.intp]:
    """What each cell of the view adds to the agent's index. A view is indexed [across, down]."""
    east, south = STEPS[heading]
    right, ahead = np.meshgrid(np.arange(side) - side // 2, np.arange(side)[::-1], indexing="ij")
    return (ahead * south + right * east) * width + ahead * east - right * south
