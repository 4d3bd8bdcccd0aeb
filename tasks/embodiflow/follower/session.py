"""One episode's state, and that state as a text which a client keeps between its requests."""

import base64
import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from embodiflow.errors import EmbodiflowError
from embodiflow.follower.progress import Progress
from embodiflow.follower.reading import KINDS, VERBS
from embodiflow.grid import agent_map
from embodiflow.grid.agent_map import COLORS, AgentMap, Thing
from embodiflow.grid.tasks import LOCATIONS, Description, Task

FORMAT = 1
MAX_BYTES = 2**20
REMEMBERED = 64  # How many states back a loop is noticed.


@dataclass
class Session:
    text: str  # The mission as it was worded.
    learned: bool  # Whether the learned policy moves, or the planner.
    progress: Progress
    refusal: str = ""
    action: int = 0  # The last one that was chosen.
    states: list[int] = field(default_factory=list)  # Hashes of the latest.

    def visit(self) -> int:
        """Note the present state, and say how often it has been there lately."""
        known = self.progress.known
        facts = known.place, known.heading, known.holding, self.progress.left
        state = zlib.crc32(known.cells.tobytes(), zlib.crc32(repr(facts).encode()))
        self.states = [*self.states[1 - REMEMBERED :], state]
        return self.states.count(state) - 1

    def packed(self) -> str:
        known = self.progress.known
        cells, moved = known.cells.tobytes().decode("ascii"), list(known.moved.items())
        state = vars(self) | {
            "format": FORMAT,
            "progress": self.progress.left,
            "map": vars(known) | {"cells": cells, "width": known.cells.shape[1], "moved": moved},
        }
        return base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode())).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Session":
        try:
            inflater = zlib.decompressobj()
            state = json.loads(inflater.decompress(base64.urlsafe_b64decode(text), MAX_BYTES))
            _require(inflater.eof and state["format"] == FORMAT)
            left = [[_task(*task) for task in stage] for stage in state["progress"]]
            _require(all(left))
            return cls(
                str(state["text"]),
                bool(state["learned"]),
                Progress(_map(state["map"]), left),
                str(state["refusal"]),
                int(state["action"]),
                list(map(int, state["states"])),
            )
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, zlib.error):
            raise EmbodiflowError(
                "`session` is not one that the follower gave: pass it back unchanged, "
                "or leave it out to start an episode"
            ) from None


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
    _require(margins.min() > 0 and margins[0].min() > known.sight > 0)
    _require(size.max() <= agent_map.MAX_SIDE and agent_map.are_codes(known.cells))
    _require(agent_map.are_codes(np.array(known.holding or Thing(0))))
    return known


def _place(place: list[int]) -> tuple[int, int]:
    x, y = map(int, place)
    return x, y


def _task(verb: str, thing: list[Any], beside: list[Any] | None) -> Task:
    _require(verb in VERBS)
    return Task(verb, _description(*thing), _description(*beside) if beside else None)


def _description(kind: str | None, color: str | None, location: str | None) -> Description:
    _require(kind in KINDS and color in (None, *COLORS) and location in (None, *LOCATIONS))
    return Description(kind, color, location)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError
