"""A registered model's history: each move of its champion, and each change of its rules.

MLflow cannot compare and swap an alias, but a run's parameter can be written only once. Each model
therefore has a run whose parameter n is its nth event. Writing that parameter is what makes a move
happen, and the alias follows. Of two racing moves exactly one wins, with no lock that a killed
process could leave behind.
"""

import getpass
import json
import os
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from mlflow import MlflowClient, MlflowException

from embodiflow.errors import EmbodiflowError
from embodiflow.params.gate import Rules

MAX_REASON = 2000
GATE = "gate"  # Who acts, when no person does.
_RULES = "rules-"


class ConflictError(EmbodiflowError):
    pass


def current_user() -> str:
    return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()


@dataclass(frozen=True)
class Event:
    action: Literal["promoted", "rolled back", "changed rules"]
    version: int | None  # The champion afterwards.
    previous: int | None
    by: str
    reason: str
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    def __post_init__(self) -> None:
        if len(self.reason) > MAX_REASON:
            raise EmbodiflowError(
                f"the reason has {len(self.reason)} characters; the limit is {MAX_REASON}"
            )


class Ledger:
    """The history as it was when this was made. Adding to it fails if it has grown since."""

    def __init__(self, client: MlflowClient, run_id: str) -> None:
        self._client, self.run_id = client, run_id
        run = client.get_run(run_id)
        if run.info.lifecycle_stage == "deleted":  # By someone tidying up. It would take no moves.
            client.restore_run(run_id)
        self._tags = run.data.tags
        records = sorted((key, json.loads(text)) for key, text in run.data.params.items())
        self.moves = [_event(record) for key, record in records if key.isdigit()]
        rulings = [record for key, record in records if key.startswith(_RULES)]
        self.rulings = [_event(record) for record in rulings]
        self.rules = Rules(**rulings[-1]["rules"]) if rulings else None

    @property
    def is_applied(self) -> bool:
        """Whether the aliases have followed the last move."""
        return int(self._tags.get("applied", 0)) >= len(self.moves)

    def mark_applied(self) -> None:
        self._client.set_tag(self.run_id, "applied", len(self.moves), synchronous=True)

    def marks(self, version: int | None) -> set[str]:
        """What a past champion is known by. It outlasts the version."""
        return set(self._tags.get(f"marks of {version}", "").split())

    def keep_marks(self, version: int, marks: set[str]) -> None:
        key, text = f"marks of {version}", " ".join(sorted(marks))
        self._client.set_tag(self.run_id, key, text, synchronous=True)
        self._tags[key] = text

    def add_move(self, event: Event) -> None:
        self._add(f"{len(self.moves):06}", asdict(event))

    def add_rules(self, event: Event, rules: Rules) -> None:
        self._add(f"{_RULES}{len(self.rulings):06}", asdict(event) | {"rules": asdict(rules)})

    def _add(self, key: str, record: dict[str, Any]) -> None:
        text = json.dumps(record | {"id": uuid.uuid4().hex}, ensure_ascii=False)
        try:
            self._client.log_param(self.run_id, key, text, synchronous=True)
        except MlflowException:
            if (written := self._client.get_run(self.run_id).data.params.get(key)) is None:
                raise
            if written != text:
                raise ConflictError("someone else changed it meanwhile; try again") from None


def standing(moves: Sequence[Event], champion: int | None) -> list[int]:
    """The champions that have not been rolled back, oldest first. The last one is in service."""
    line: list[int] = []

    def add(version: int | None) -> None:
        if version and line[-1:] != [version]:  # An alias that was moved by hand has no event.
            line.append(version)

    for event in moves:
        add(event.previous)
        if event.action == "rolled back":
            line.pop()
            while line and line[-1] != event.version:
                line.pop()
        add(event.version)
    add(champion)
    return line


def _event(record: dict[str, Any]) -> Event:
    return Event(**{key: value for key, value in record.items() if key not in ("id", "rules")})
