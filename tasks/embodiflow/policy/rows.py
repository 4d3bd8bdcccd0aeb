"""The policy's rows of input and output, which docs/policy.md describes. No torch is needed."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import packing
from embodiflow.grid.config import View
from embodiflow.grid.own_view import OwnView
from embodiflow.grid.results import ACTION
from embodiflow.kind import Row, Signature
from embodiflow.policy.mixing import choose

MAX_STATE = 8000  # Characters, which is some hundreds of objects.

_OBSERVATION = {"mission": str, "image": list[list[list[int]]], "direction": int, "session": str}
SIGNATURE = Signature(
    {"state": str, **_OBSERVATION}, ACTION, optional=("state", *_OBSERVATION), plain=True
)

# From states as text, and how often each was visited before, to the probabilities of the actions.
Mix = Callable[[list[str], list[int]], list[list[float]]]


@dataclass
class Session:
    """One episode's state, which the client keeps as a text between its requests."""

    view: OwnView
    visits: Counter[int] = field(default_factory=Counter)  # By the hash of a state.

    @classmethod
    def after(cls, row: Row) -> "Session":
        """The row's session, or a new one, once it has taken in the row's observation."""
        if not isinstance(mission := row.get("mission"), str):
            raise EmbodiflowError("it needs text in `state`, or an observation with its `mission`")
        if not row.get("session"):
            return cls(OwnView(row))
        with packing.unpacking(row["session"], "the policy") as (known, state):
            began, action = state["mission"], int(state["action"])
            visits = Counter({int(key): int(count) for key, count in state["visits"]})
            packing.require(min(visits.values()) > 0 and visits.total() < 2**31)
        if began != mission:
            raise EmbodiflowError("`session` is of another mission: leave it out to start anew")
        known.update(action, row)
        return cls(OwnView(row, known), visits)

    def visit(self) -> int:
        """Note the present state, and say how often the episode has been in it before."""
        self.visits[state := zlib.crc32(self.view.state.encode())] += 1
        return self.visits[state] - 1

    def packed(self, mission: str, action: int) -> str:
        state = {"mission": mission, "action": action, "visits": list(self.visits.items())}
        return packing.packed(self.view.known, state)


def answers(mix: Mix, view: View, rows: Sequence[Row]) -> list[dict[str, Any]]:
    sessions = [_session(row, view) for row in rows]
    texts = [s.view.text if s else row["state"] for s, row in zip(sessions, rows, strict=True)]
    if not all(isinstance(text, str) and len(text) <= MAX_STATE for text in texts):
        raise EmbodiflowError(f"a state has to be a text of up to {MAX_STATE} characters")
    revisits, found = [session.visit() if session else 0 for session in sessions], []
    for row, session, text, count, probabilities in zip(
        rows, sessions, texts, revisits, mix(texts, revisits), strict=True
    ):
        action = choose(probabilities, text, count)
        kept = {"session": session.packed(row["mission"], action)} if session else {}
        found.append({"action": action, "probabilities": probabilities, **kept})
    return found


def _session(row: Row, view: View) -> Session | None:
    observed = any(row.get(column) is not None for column in ("image", "direction", "session"))
    if row.get("state") is not None:
        if observed:
            raise EmbodiflowError("give either `state` or an observation, and not both")
        return None
    if view == "full":
        raise EmbodiflowError("this policy has the full view: it needs text in `state`")
    return Session.after(row)
