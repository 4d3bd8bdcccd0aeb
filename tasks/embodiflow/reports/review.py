"""The review page, in which every text is escaped."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from embodiflow.goals.schema import Answer, Candidate, Example
from embodiflow.reports.page import environment

CHOICES = 5
DAYS = 30


class Request(NamedTuple):
    """A row of the request log."""

    number: int
    times: int  # How often the same was asked.
    call: str
    version: int
    asked: Example
    answer: Answer

    @property
    def id(self) -> str:
        return f"{self.call}-{self.number}"

    @property
    def choices(self) -> list[Candidate]:
        """The alternatives that could be an example's goal."""
        alternatives = self.answer.alternatives
        return [c for c in alternatives if c.goal and not self.asked.absent(c.goal)][:CHOICES]


class Day(NamedTuple):
    date: str
    requests: int
    declined: int


def render(model: str, groups: Sequence[Sequence[Request]], days: Sequence[Day], limit: int) -> str:
    page = environment().get_template("review.html")
    nonce = secrets.token_urlsafe()
    return page.render(model=model, groups=groups, days=days[-DAYS:], limit=limit, nonce=nonce)
