"""What the request log holds about one goal interpreter."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.user_files import example_from
from embodiflow.goals.kind import read_answer
from embodiflow.reports.review import Day, Request

# Beside max(), SQLite takes the other columns from the row that has the maximum.
_REQUESTS = """
SELECT max(id), count(*), request, version, row, answer FROM kept {only} GROUP BY row
ORDER BY json_extract(answer, '$.unsure') DESC, json_extract(answer, '$.confidence'), count(*) DESC
"""
_DAYS = """
SELECT date(time, 'unixepoch') AS day, count(*), sum(json_extract(answer, '$.unsure'))
FROM kept GROUP BY day ORDER BY day
"""
_KEPT = """
WITH kept AS (SELECT * FROM answers WHERE model = :model AND expires > :now
              AND json_extract(answer, '$.unsure') IS NOT NULL)
"""


@dataclass(frozen=True)
class Log:
    path: Path
    model: str

    def requests(self) -> Iterator[Request]:
        """Each distinct one with its latest answer: the declined, then the least confident."""
        return (_request(*row) for row in self._query(_REQUESTS.format(only="")))

    def request(self, number: int) -> Request:
        for row in self._query(_REQUESTS.format(only="WHERE id = :number"), number=number):
            return _request(*row)
        raise EmbodiflowError("this request is no longer in the log")

    def days(self) -> list[Day]:
        return [Day(*row) for row in self._query(_DAYS)]

    def _query(self, statement: str, **values: int) -> Iterator[sqlite3.Row]:
        if not self.path.exists():
            return
        given = {"model": self.model, "now": time.time(), **values}
        try:
            with closing(sqlite3.connect(self.path)) as database:
                yield from database.execute(_KEPT + statement, given)
        except sqlite3.Error as error:
            raise EmbodiflowError(f"cannot read the request log {self.path}: {error}") from None


def _request(number: int, times: int, call: str, version: int, row: str, answer: str) -> Request:
    asked = example_from(json.loads(row), need_goal=False)
    given = read_answer(json.loads(answer))
    return Request(number, times, call, version, asked, given)
