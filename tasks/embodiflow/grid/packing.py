"""An agent's map and the rest of its episode's state, as a text that a client keeps for it."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import agent_map
from embodiflow.grid.agent_map import AgentMap, Thing

FORMAT = 1
MAX_BYTES = 2**20


def packed(known: AgentMap, state: dict[str, Any]) -> str:
    """`state` holds what JSON can."""
    cells, moved = known.cells.tobytes().decode("ascii"), list(known.moved.items())
    fields = vars(known) | {"cells": cells, "width": known.cells.shape[1], "moved": moved}
    text = json.dumps(state | {"format": FORMAT, "map": fields})
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@contextmanager
def unpacking(text: str, giver: str) -> Iterator[tuple[AgentMap, dict[str, Any]]]:
    """The map and the state. An error in reading them, here or in the block, blames the text."""
    try:
        inflater = zlib.decompressobj()
        state = json.loads(inflater.decompress(base64.urlsafe_b64decode(text), MAX_BYTES))
        require(inflater.eof and state["format"] == FORMAT)
        yield _map(state["map"]), state
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
        zlib.error,
    ):
        raise EmbodiflowError(
            f"`session` is not one that {giver} gave: pass it back unchanged, "
            "or leave it out to start an episode"
        ) from None


def require(holds: object) -> None:
    if not holds:
        raise ValueError


def _map(state: dict[str, Any]) -> AgentMap:
    known = AgentMap.__new__(AgentMap)
    known.cells = np.frombuffer(bytearray(state["cells"], "ascii"), np.uint8)
    known.cells = known.cells.reshape(-1, state["width"], 3)
    known.heading, known.start_heading = (int(state[k]) % 4 for k in ("heading", "start_heading"))
    known.sight, known.corner = int(state["sight"]), _place(state["corner"])
    known.place, known.held_from = _place(state["place"]), _place(state["held_from"])
    known.moved = {_place(place): _place(origin) for place, origin in state["moved"]}
    known.holding = None if state["holding"] is None else Thing(*state["holding"])
    size = np.array(known.cells.shape[1::-1])
    places = [known.place, (0, 0), known.held_from, *known.moved, *known.moved.values()]
    margins = np.minimum(inside := np.subtract(places, known.corner), size - 1 - inside)
    require(margins.min() > 0 and margins[0].min() > known.sight > 0)
    require(size.max() <= agent_map.MAX_SIDE and agent_map.are_codes(known.cells))
    require(agent_map.are_codes(np.array(known.holding or Thing(0))))
    return known


def _place(place: list[int]) -> tuple[int, int]:
    x, y = map(int, place)
    return x, y
