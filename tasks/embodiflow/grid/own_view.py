"""The state as text for an agent that gets only MiniGrid's observations.

    view = OwnView(observation)         # after `env.reset()`
    view.update(action, observation)    # after each `env.step(action)`
    view.text                           # wall left key ahead 2 right 1 unseen right behind

The text describes the agent's map as `text.describe` does a whole grid, and adds what is unseen.
This file needs only numpy, and never sees the environment.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import agent_map as codes
from embodiflow.grid.agent_map import COLORS, KINDS, STATUSES, AgentMap, Thing
from embodiflow.grid.board import Board, Cells
from embodiflow.grid.tasks import ENTER, PICK_UP, Description, Task
from embodiflow.grid.text import SIDES, Barriers, describe, position, runs
from embodiflow.grid.world import Item, Scene, State, World

MOST_PATCHES = 2  # Of unseen cells, in a text.
_PICK_UP = re.compile(rf"pick up (?:the |a )?(?:({'|'.join(COLORS)}) )?(key|ball|box)\b")


class OwnView:
    def __init__(self, observation: Mapping[str, Any], known: AgentMap | None = None) -> None:
        """`known` is the map of an episode under way, which has taken in this observation."""
        self.known = known or AgentMap(observation)
        if not isinstance(mission := observation.get("mission"), str):
            raise EmbodiflowError("an observation needs MiniGrid's `mission`")
        self.task = task_of(mission)
        self.text = describe_map(self.known, self.task)

    def update(self, action: int, observation: Mapping[str, Any]) -> None:
        self.known.update(action, observation)
        self.text = describe_map(self.known, self.task)

    @property
    def state(self) -> str:
        """It is equal whenever the agent is back in a place, and has nothing new to say of it."""
        return f"{self.known.place} {self.known.heading} {self.text}"


def task_of(mission: str) -> Task:
    """A mission names a thing to pick up, or else it is to reach the goal square."""
    if named := _PICK_UP.search(mission.lower()):
        return Task(PICK_UP, Description(named[2], named[1]))
    return Task(ENTER, Description("goal"))


def describe_map(known: AgentMap, task: Task) -> str:
    board = Board(known)
    scene = _scene(board, task)
    clear = board.passable & ~board.closed | board.items | board.kinds[codes.LAVA]
    parts = [describe(scene, _barriers(board, clear)), *_unseen(board, clear, scene)]
    return " ".join(filter(None, parts))


def _scene(board: Board, task: Task) -> Scene:
    """The map as a grid in which whatever is unseen is empty."""
    known, targets = board.known, task.thing.cells(board)
    things = known.cells.reshape(-1, 3)
    doors, items = (
        [(cell, Thing(*things[cell].tolist())) for cell in _each(cells)]
        for cells in (board.doors, board.items & ~targets)
    )
    walls = board.kinds[codes.WALL]
    for step in 1, board.width:  # A wall on one side of a door goes on at the other.
        held = board.doors & (walls << step | walls >> step)
        walls |= (held << step | held >> step) & board.unseen
    world = World(
        board.width,
        board.height,
        frozenset(_each(walls)),
        frozenset(_each(board.kinds[codes.LAVA])),
        tuple((cell, COLORS[door.color]) for cell, door in doors),
        frozenset(_each(targets)),
        "enter" if task.verb == ENTER else "pickup",
    )
    state = State(
        known.index(known.place),
        known.heading,
        known.holding and _item(known.holding),
        tuple(STATUSES[door.status] for _, door in doors),
        tuple((cell, _item(thing)) for cell, thing in items),
    )
    return Scene(world, state)


def _barriers(board: Board, clear: Cells) -> Barriers:
    """Lava and, unless doors say where the walls are, the walls that are open on both sides."""
    between = clear << 1 & clear >> 1 | clear << board.width & clear >> board.width
    inner = 0 if board.doors else board.kinds[codes.WALL] & between
    kinds = ("lava", board.kinds[codes.LAVA]), ("wall", inner)
    return [], [
        (what, *run) for what, cells in kinds for run in runs(set(_each(cells)), board.width)
    ]


def _unseen(board: Board, clear: Cells, scene: Scene) -> Iterator[str]:
    """The sides on which a straight look would show a new cell, or else the nearest such cells."""
    world, (cell, heading, *_) = scene

    def leads_on(step: int) -> bool:
        line = (cell + distance * step for distance in range(1, board.known.sight + 1))
        end = next((place for place in line if not clear >> place & 1), None)
        return end is not None and bool(board.unseen >> end & 1)

    if sides := [s for turn, s in enumerate(SIDES) if leads_on(world.steps[(heading + turn) % 4])]:
        yield from ("unseen", *sides)
        return
    edge, (row, column) = board.unseen & board.beside(clear), divmod(cell, board.width)

    def remoteness(place: int) -> tuple[int, str]:
        y, x = divmod(place, board.width)
        return abs(x - column) + abs(y - row), position(scene, place)

    for _ in range(MOST_PATCHES):
        if edge:
            nearest = min(_each(edge), key=remoteness)
            yield from ("unseen", position(scene, nearest))
            edge &= ~board.flood(1 << nearest, edge)


def _item(thing: Thing) -> Item:
    return Item(KINDS[thing.kind], COLORS[thing.color])


def _each(cells: Cells) -> Iterator[int]:
    while cells:
        yield (lowest := cells & -cells).bit_length() - 1
        cells ^= lowest
