"""The requests that wait for a person, and what the person decides."""

import getpass
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

import numpy as np

from embodiflow.encoder.evaluation import unit
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.cells import as_goal
from embodiflow.goals.data.split import identity, wording
from embodiflow.goals.schema import Example
from embodiflow.ops import examples, inference
from embodiflow.ops.reviewing.log import Log
from embodiflow.ops.system.paths import Workspace
from embodiflow.reports.review import Request

SHOWN = 500  # The requests on one page.


@dataclass(frozen=True)
class Desk:
    workspace: Workspace
    log: Log

    def waiting(self) -> list[list[Request]]:
        """Groups of requests that say nearly the same. The most doubtful group is first."""
        requests = list(islice(self._without_example(), SHOWN))
        near = self._near([request.asked.instruction for request in requests])
        groups: dict[int, list[Request]] = {}
        for index, request in enumerate(requests):
            first = next((first for first in groups if near[index, first]), index)
            groups.setdefault(first, []).append(request)
        return list(groups.values())

    def decide(self, number: int, goal: str, pin: bool) -> Example:
        """Store a request with its goal. One that the model got wrong is a correction."""
        request = self.log.request(number)
        if identity(request.asked) in map(identity, examples.stored_examples(self.workspace)):
            raise EmbodiflowError("this request already has an example; reload the page")
        origin = {
            "origin": "review",
            "answered_by": f"{self.log.model}/{request.version}",
            "reviewed_by": getpass.getuser(),
            "reviewed_on": f"{datetime.now(UTC):%F}",
        }
        wanted = as_goal(goal)
        example = replace(
            request.asked,
            goal=wanted,
            id=request.id,
            columns=tuple(origin.items()),
            corrected=wanted != request.answer.goal,
        )
        [change] = examples.add([example], self.workspace, pin=pin)
        return change.example

    def undo(self, number: int) -> None:
        examples.remove({"the request": self.log.request(number).id}, self.workspace)

    def _without_example(self) -> Iterator[Request]:
        seen = set(map(identity, examples.stored_examples(self.workspace)))
        for request in self.log.requests():
            if (key := identity(request.asked)) not in seen and key[0]:
                seen.add(key)
                yield request

    def _near(self, texts: Sequence[str]) -> np.ndarray:
        """Which pairs say the same. Without a champion encoder, those with the same words."""
        words = np.array(list(map(wording, texts)))
        near: np.ndarray = words[:, None] == words
        if len(texts) > 1:
            with suppress(EmbodiflowError):
                vectors = unit(inference.embed(texts, workspace=self.workspace))
                near |= vectors @ vectors.T > examples.NEAR
        return near
