"""The state as text, in the agent's own frame: what is where, and nothing from the planner.

    holding key wall left locked door across ahead 2 left 1 target ahead 5 right 1

`own_view.py` describes what an agent has seen in the same words.
"""

from collections.abc import Iterator
from functools import cache, lru_cache, partial

from embodiflow.grid.agent_map import COLORS
from embodiflow.grid.world import CLOSED, LOCKED, MAX_SIDE, OPEN, Item, Scene, World

FORMAT = "egocentric-1"
SIDES = ("ahead", "right", "behind", "left")
WORDS = (
    *"holding key ball box target goal door wall lava gap across along here to".split(),
    *(*SIDES, OPEN, CLOSED, LOCKED, *sorted(COLORS), *map(str, range(1, MAX_SIDE)), "unseen"),
)
# Each gap, with whether its barrier is a row; and the two ends of each straight run.
Barriers = tuple[list[tuple[str, int, bool]], list[tuple[str, int, int]]]


def describe(scene: Scene, known_barriers: Barriers | None = None) -> str:
    world, (cell, heading, holding, doors, items) = scene
    keys = [item for _, item in items if item.kind == "key"]
    keys += [holding] if holding and holding.kind == "key" else []
    locks = [color for (_, color), state in zip(world.doors, doors, strict=True) if state == LOCKED]
    # Colour matters only where there is a choice of key or lock.
    colorful = bool(locks) and len({*locks, *(key.color for key in keys)}) > 1

    at = partial(position, scene)

    def named(item: Item) -> str:
        return f"{item.color} key" if colorful and item.kind == "key" else item.kind

    parts = [f"holding {named(holding)}"] if holding else []
    around = [(side, cell + world.steps[(heading + turn) % 4]) for turn, side in enumerate(SIDES)]
    for what, cells in ("wall", world.walls), ("lava", world.lava):
        if sides := [side for side, place in around if place in cells]:
            parts += [what, *sides]
    parts += sorted(f"{named(item)} {at(place)}" for place, item in items)
    for (place, color), state in zip(world.doors, doors, strict=True):
        # A door stands in a wall that runs either across the agent's way or along it.
        lies = "across" if place + world.steps[(heading + 1) % 4] in world.walls else "along"
        kind = f"{state} {color}" if colorful and state == LOCKED else state
        parts += [kind, "door", lies, at(place)]
    gaps, stretches = known_barriers or barriers(world)
    for what, gap, in_a_row in gaps:
        parts += [what, "gap", "across" if in_a_row == heading % 2 else "along", at(gap)]
    for what, first, last in stretches:
        parts += [what, at(first), *(("to", at(last)) if last != first else ())]
    parts += [
        f"{'goal' if world.finish == 'enter' else 'target'} {at(t)}" for t in sorted(world.targets)
    ]
    return " ".join(parts)


def position(scene: Scene, place: int) -> str:
    """Where a cell is from the agent, such as `ahead 2 left 1`."""
    width, (cell, heading, *_) = scene.world.width, scene.state
    (y, x), (own_y, own_x) = divmod(place, width), divmod(cell, width)
    return _offset(x - own_x, y - own_y, heading)


@cache
def _offset(east: int, south: int, heading: int) -> str:
    ahead, right = [(east, south), (south, -east), (-east, -south), (-south, east)][heading]
    lengths = (("ahead", ahead), ("behind", -ahead), ("left", -right), ("right", right))
    return " ".join(f"{side} {length}" for side, length in lengths if length > 0) or "here"


@lru_cache(maxsize=4096)
def barriers(world: World) -> Barriers:
    """Lava, and inner walls unless doors already say where the walls are.

    A row or column that is closed but for one cell is given by that gap, and by which of the two it
    is. The rest is given as straight runs.
    """
    rows, columns = range(1, world.height - 1), range(1, world.width - 1)
    lines = [({y * world.width + x for x in columns}, True) for y in rows]
    lines += [({y * world.width + x for y in rows}, False) for x in columns]
    walls = set() if world.doors else {c for line, _ in lines for c in line & world.walls}
    gaps, stretches = [], []
    for what, cells in ("lava", set(world.lava)), ("wall", walls):
        crossing = [(line, is_row) for line, is_row in lines if len(line - cells) == 1 < len(line)]
        gaps += [(what, min(line - cells), is_row) for line, is_row in crossing]
        rest = cells.difference(*(line for line, _ in crossing))
        stretches += [(what, *run) for run in runs(rest, world.width)]
    return gaps, stretches


def runs(cells: set[int], width: int) -> Iterator[tuple[int, int]]:
    while cells:
        first = min(cells)
        step = 1 if first + 1 in cells else width
        last = first
        while last + step in cells:
            last += step
        cells -= set(range(first, last + 1, step))
        yield first, last
