"""What an agent can be asked to do, and which things on its map that refers to."""

from typing import NamedTuple

import numpy as np

from embodiflow.grid.agent_map import COLORS, KINDS, STEPS, Place
from embodiflow.grid.board import Board, Cells

GO, PICK_UP, OPEN_DOOR, PUT, ENTER = "go to", "pick up", "open", "put", "enter"
LOCATIONS = ("front", "right", "behind", "left")  # In quarter turns to the right.
_PLACES = dict(
    zip(LOCATIONS, ("in front of you", "on your right", "behind you", "on your left"), strict=True)
)


class Description(NamedTuple):
    """As in BabyAI, a location is seen from the agent's first pose, and means its first room."""

    kind: str | None = None  # One of `KINDS`, or None for anything that can be carried.
    color: str | None = None
    location: str | None = None

    def __str__(self) -> str:
        place = self.location and _PLACES[self.location]
        return " ".join(filter(None, ("the", self.color, self.kind or "object", place)))

    def cells(self, board: Board) -> Cells:
        """Where the map has such a thing."""
        cells = board.kinds[KINDS.index(self.kind)] if self.kind else board.items
        if self.color:
            cells &= board.colors[COLORS.index(self.color)]
        if not self.location or not cells:
            return cells
        region = self.region(board)
        located = cells & region
        for place, origin in board.known.moved.items():
            cell = board.cell(place)
            located = located | cell & cells if board.cell(origin) & region else located & ~cell
        return located

    def is_held(self, board: Board) -> bool:
        held = board.known.holding
        return (
            held is not None
            and self.kind in (None, KINDS[held.kind])
            and self.color in (None, COLORS[held.color])
            and bool(board.cell(board.known.held_from) & self.region(board))
        )

    def region(self, board: Board) -> Cells:
        """Where such a thing can have been at the start."""
        if not self.location:
            return board.everywhere
        turn = LOCATIONS.index(self.location)
        return board.first_room & _side(board, STEPS[(board.known.start_heading + turn) % 4])


class Task(NamedTuple):
    verb: str
    thing: Description
    beside: Description | None = None  # What to put the thing next to.

    def __str__(self) -> str:
        return f"{self.verb} {self.thing}" + (f" next to {self.beside}" if self.beside else "")


Mission = list[list[Task]]  # Stages in order. The tasks of one stage may be done in any order.


def _side(board: Board, direction: Place) -> Cells:
    (east, south), (left, top) = direction, board.known.corner
    xs, ys = np.arange(left, left + board.width), np.arange(top, top + board.height)
    return board.where(east * xs + south * ys[:, None] > 0)
