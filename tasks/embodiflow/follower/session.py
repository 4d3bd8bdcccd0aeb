"""One episode's state, and that state as a text which a client keeps between its requests."""

import zlib
from dataclasses import dataclass, field
from typing import Any

from embodiflow.follower.progress import Progress
from embodiflow.follower.reading import KINDS, MAX_TASKS, REFUSALS, VERBS
from embodiflow.grid.agent_map import COLORS
from embodiflow.grid.packing import packed, require, unpacking
from embodiflow.grid.tasks import LOCATIONS, Description, Task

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
        return packed(self.progress.known, vars(self) | {"progress": self.progress.left})

    @classmethod
    def unpacked(cls, text: str) -> "Session":
        with unpacking(text, "the follower") as (known, state):
            left = [[_task(*task) for task in stage] for stage in state["progress"]]
            require(all(left) and sum(map(len, left)) <= MAX_TASKS)
            require(state["refusal"] in ("", *REFUSALS) and len(state["states"]) <= REMEMBERED)
            return cls(
                str(state["text"]),
                bool(state["learned"]),
                Progress(known, left),
                str(state["refusal"]),
                int(state["action"]),
                list(map(int, state["states"])),
            )


def _task(verb: str, thing: list[Any], beside: list[Any] | None) -> Task:
    require(verb in VERBS)
    return Task(verb, _description(*thing), _description(*beside) if beside else None)


def _description(kind: str | None, color: str | None, location: str | None) -> Description:
    require(kind in KINDS and color in (None, *COLORS) and location in (None, *LOCATIONS))
    return Description(kind, color, location)
