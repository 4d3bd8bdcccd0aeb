"""What the learned policy is given at each step. It needs no torch.

A learned layer says which cells the task vector refers to. Distances from those cells, and from
some that matter to any task, are spread over the agent's map. The policy gets each distance at
the agent's pose, and which actions shorten it. What to head for, and when to pick up, drop or
toggle, is for it to learn.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from embodiflow.follower.reading import KINDS, VERBS, Floats
from embodiflow.grid import agent_map as codes
from embodiflow.grid.agent_map import COLORS, STATUSES, STEPS
from embodiflow.grid.board import Board, Cells, Poses
from embodiflow.grid.tasks import LOCATIONS, Description, Task
from embodiflow.grid.world import FORWARD, LEFT, RIGHT, TOGGLE

DESCRIPTION_SIZE = len(KINDS) + 1 + len(COLORS) + 1 + len(LOCATIONS)
TASK_SIZE = len(VERBS) + 2 * DESCRIPTION_SIZE
ROUTES, ROUTE_SIZE, FACTS = 10, 7, 11
SIZE = TASK_SIZE + ROUTES * ROUTE_SIZE + FACTS + len(codes.KINDS) + len(STATUSES)
# A sort of cell is a kind, a colour, and whether it began behind, level with or ahead of the
# agent's first pose, and likewise to its left or right. Outside the first room it is level.
SORTS = len(codes.KINDS), len(COLORS), 3, 3

Sorts = NDArray[np.intp]
Grounding = NDArray[np.bool_]  # For the thing and its anchor, which sorts of cell are meant.


def task_vector(task: Task) -> Floats:
    """The reader's choices for a clause, each as a one-hot vector."""
    parts = [verb == task.verb for verb in VERBS]
    for thing in task.thing, task.beside:
        choices = KINDS, (None, *COLORS), (None, *LOCATIONS)
        for index, values in enumerate(choices):
            parts += [thing is not None and thing[index] == value for value in values]
    return np.array(parts, np.float32)


def grounding(task: Task, ground: Callable[[Floats], Floats]) -> Grounding:
    return ground(task_vector(task)) > 0


class Senses:
    def __init__(self, board: Board) -> None:
        self.board, self.known = board, board.known

    @cached_property
    def sorts(self) -> Sorts:
        """The sort of each cell, row by row, and last that of what the agent holds."""
        board, known = self.board, self.known
        (east, south), (left, top) = STEPS[known.start_heading], known.corner
        xs, ys = np.arange(left, left + board.width), np.arange(top, top + board.height)[:, None]
        sides = 3 * np.sign(east * xs + south * ys) + np.sign(east * ys - south * xs)
        first = 4 + (sides * board.array(board.first_room)).ravel()
        now = np.append(first, first[known.index(known.held_from)])
        for place, origin in known.moved.items():
            now[known.index(place)] = first[known.index(origin)]
        things = np.vstack([known.cells.reshape(-1, 3), known.holding or (codes.EMPTY, 0, 0)])
        return (things[:, 0] * len(COLORS) + things[:, 1]) * 9 + now

    def meant(self, thing: Description) -> NDArray[np.bool_]:
        """What grounding should find, beside `sorts`: such things, and where one could yet be."""
        board = self.board
        cells = thing.cells(board) | board.unseen & thing.region(board)
        return np.append(board.array(cells), thing.is_held(board))

    def features(self, task: Task, grounded: Grounding) -> Floats:
        board, known = self.board, self.known
        meant = grounded[:, self.sorts]
        thing, anchor = (board.where(row[:-1]) for row in meant)
        things, anchors = thing & ~board.unseen, anchor & ~board.unseen
        spots = board.beside(anchors) & board.empty
        aside = board.out_of_the_way & ~board.beside(things | anchors)
        cut_off = board.passable & ~board.reach | board.unseen
        cut_off |= (board.locked | things | anchors) & ~board.beside(board.reach)
        goals = [
            board.facing(things),
            board.facing(spots),
            board.looking_at(thing & board.unseen),
            board.looking_at(anchor & board.unseen),
            board.looking_at(board.unseen),
            board.facing(aside if known.holding else 0),
            board.facing(board.items & board.beside(cut_off)),
            board.facing(board.keys_to(board.locked)),
            board.facing(board.fitting_held_key(board.locked)),
            board.facing(board.locked),
        ]
        routes = {goal: self._route(goal) for goal in set(goals)}
        front = known.at(known.front)
        facts = [
            *(known.holding, *meant[:, -1], board.fitting_held_key(board.locked)),
            *(things, anchors, board.locked),
            *(board.front & cells for cells in (things, anchors, aside, board.locked & things)),
            *(front.kind == kind for kind in range(len(codes.KINDS))),
            *(front.status == status for status in range(len(STATUSES))),
        ]
        values = [*(value for goal in goals for value in routes[goal]), *map(bool, facts)]
        return np.concatenate([task_vector(task), np.array(values, np.float32)])

    def _route(self, goal: Poses) -> list[float]:
        board = self.board
        reachable: Cells = board.under(goal) & board.reach
        if not reachable or not (route := board.route(board.waves([goal]))):
            return [0] * ROUTE_SIZE
        shorter = (action in route.actions for action in (LEFT, RIGHT, FORWARD, TOGGLE))
        return [1, not route.steps, float(np.log1p(route.steps)) / 2, *shorter]
