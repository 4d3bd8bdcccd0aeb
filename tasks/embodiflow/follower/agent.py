"""The follower at work. Its networks come as functions on arrays, so this needs no torch."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from embodiflow.follower import senses
from embodiflow.follower.progress import Progress
from embodiflow.follower.reading import Floats, Reading, read
from embodiflow.follower.session import Session
from embodiflow.grid.agent_map import AgentMap
from embodiflow.grid.teacher import choose
from embodiflow.grid.world import ACTIONS

DONE = len(ACTIONS)  # MiniGrid's seventh action, which does nothing.
FINISHED, NOT_FOUND = "finished", "not_found"


class Networks(NamedTuple):
    encode: Callable[[list[str]], Floats]  # The encoder's pooled vector for each word.
    label: Callable[[Floats], Floats]  # The reader: from one text's vectors to its words' logits.
    ground: Callable[[Floats], Floats]  # From a task vector to two logits for each sort of cell.
    act: Callable[[Floats], Floats]  # From one state's features to the logits of six actions.


class Move(NamedTuple):
    action: int
    probabilities: list[float]  # Of MiniGrid's seven actions.
    reason: str = ""  # Why it does nothing: a refusal, `FINISHED` or `NOT_FOUND`.


class Follower:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._grounding = lru_cache(1024)(lambda task: senses.grounding(task, networks.ground))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return read(texts, self.networks.encode, self.networks.label)

    def begin(self, text: str, known: AgentMap, learned: bool = False) -> Session:
        [reading] = self.read([text])
        return Session(text, learned, Progress(known, reading.mission), reading.refusal)

    def player(self, text: str, learned: bool = False) -> Callable[[Mapping[str, Any]], Move]:
        """A function to call with each observation of one episode."""
        session: Session | None = None

        def act(observation: Mapping[str, Any]) -> Move:
            nonlocal session
            if session:
                session.progress.update(session.action, observation)
            else:
                session = self.begin(text, AgentMap(observation), learned)
            return self.move(session)

        return act

    def move(self, session: Session) -> Move:
        progress = session.progress
        if not progress.left:
            move = stop(session.refusal or FINISHED)
        elif session.learned:
            move = self._learned_move(session)
        elif chosen := choose(progress.board, progress.left[0]):
            move = _among(chosen[1].actions)
        else:
            move = stop(NOT_FOUND)
        session.action = move.action
        return move

    def _learned_move(self, session: Session) -> Move:
        """The likeliest action, but a drawn one in a state seen before, to get out of a loop."""
        task = session.progress.left[0][0]
        features = senses.Senses(session.progress.board).features(task, self._grounding(task))
        logits = self.networks.act(features).astype(float)
        weights = np.exp(logits - logits.max())
        action = int(weights.argmax())
        if visits := session.visit():
            rng = random.Random(repr(session.states))
            [action] = rng.choices(range(DONE), (weights ** (1 / visits)).tolist())
        return Move(action, [*(weights / weights.sum()).tolist(), 0.0])


def stop(reason: str) -> Move:
    return _among([DONE], reason)


def _among(actions: list[int], reason: str = "") -> Move:
    """Of equally good actions it takes the last, which is to go on rather than to turn."""
    return Move(actions[-1], [(each in actions) / len(actions) for each in range(DONE + 1)], reason)
