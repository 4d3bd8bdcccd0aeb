"""The follower's rows of input and output, which docs/follower.md describes. No torch is needed."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from embodiflow.errors import EmbodiflowError
from embodiflow.follower.agent import Follower, Move, stop
from embodiflow.follower.session import Session
from embodiflow.grid.agent_map import BALL, BOX, COLORS, EMPTY, KEY, WALL, AgentMap
from embodiflow.grid.tasks import Mission
from embodiflow.grid.world import PICKUP
from embodiflow.kind import Answering, Row, Signature

SIGNATURE = Signature(
    {
        "mission": str,
        "image": list[list[list[int]]],
        "direction": int,
        "session": str,
        "learned": bool,
        "objects": list[list[int]],
        "start": list[int],
        "pose": list[int],
    },
    {"action": int, "probabilities": list[float], "reason": str, "todo": str, "session": str},
    optional=("image", "direction", "session", "learned", "objects", "start", "pose"),
)
NO_OBSERVATION = "no_observation"
_SEEN = {"image", "direction", "objects", "start", "pose"}
ROOM_SIDE, ROOM_KINDS = 8, (BALL, BOX, KEY)


def answer(follower: Follower, row: Row) -> dict[str, Any]:
    given = {key: _listed(value) for key, value in row.items() if value is not None}
    if not isinstance(text := given.get("mission"), str):
        raise EmbodiflowError("it needs text in `mission`")
    if not given.keys() & _SEEN and not given.get("session"):
        [reading] = follower.read([text])
        return _row(stop(reading.refusal or NO_OBSERVATION), reading.mission)
    in_room = "image" not in given and bool(given.keys() & {"objects", "start", "pose"})
    if given.get("session"):
        session = Session.unpacked(given["session"])
        if session.text != text:
            raise EmbodiflowError("`session` is of another mission: leave it out to start anew")
        session.progress.update(session.action, given)
    else:
        session = follower.begin(text, _room(given) if in_room else AgentMap(given))
    session.learned = bool(given.get("learned", session.learned))
    move, left = follower.move(session), session.progress.left
    if in_room:
        return _row(move._replace(probabilities=move.probabilities[: PICKUP + 1]), left)
    return _row(move, left, session.packed())


def _row(move: Move, left: Mission, session: str = "") -> dict[str, Any]:
    todo = ", then ".join(" and ".join(map(str, stage)) for stage in left)
    return move._asdict() | {"todo": todo, "session": session}


def client(model: Answering, text: str, learned: bool = False) -> Callable[[Row], Move]:
    """Like `Follower.player`, for a model that answers rows in another process."""
    session = ""

    def act(observation: Row) -> Move:
        nonlocal session
        seen = {"image": observation["image"].tolist(), "direction": int(observation["direction"])}
        [found] = model.predict([{"mission": text, **seen, "session": session, "learned": learned}])
        session = found["session"]
        return Move(*(found[key] for key in Move._fields))

    return act


def _listed(value: Any) -> Any:
    """pandas holds a nested list as an array of arrays."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [_listed(each) for each in value]
    return value


def _room(row: Mapping[str, Any]) -> AgentMap:
    """The map of one room that a request gives whole."""

    def numbers(values: Any, *limits: range) -> list[int]:
        if not all(value in limit for value, limit in zip(values, limits, strict=True)):
            raise ValueError
        return list(map(int, values))

    inside, kinds, colors = range(1, ROOM_SIDE - 1), range(len(ROOM_KINDS)), range(len(COLORS))
    try:
        start, pose = (numbers(row[key], inside, inside, range(4)) for key in ("start", "pose"))
        objects = [numbers(each, inside, inside, kinds, colors) for each in row["objects"]]
    except (KeyError, TypeError, ValueError):
        raise EmbodiflowError(
            "give `start` and `pose` as [x, y, heading], and `objects` as [x, y, kind, colour], "
            f"with x and y from 1 to {ROOM_SIDE - 2}"
        ) from None
    room = np.zeros((ROOM_SIDE, ROOM_SIDE, 3), np.uint8)
    room[..., 0], room[1:-1, 1:-1, 0] = WALL, EMPTY
    for x, y, kind, color in objects:
        room[y, x, :2] = ROOM_KINDS[kind], color
    room[pose[1], pose[0]] = EMPTY, 0, 0
    known = AgentMap({"image": np.zeros((7, 7, 3), np.uint8), "direction": start[2]})
    known.cells = np.pad(room, [(1, 1), (1, 1), (0, 0)])
    known.corner = -1 - start[0], -1 - start[1]
    known.place, known.heading = (pose[0] - start[0], pose[1] - start[1]), pose[2]
    return known
