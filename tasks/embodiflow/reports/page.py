"""The HTML report: one file with no script, in which every text is escaped."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from embodiflow.kind import Card
from embodiflow.reports.charts import Chart, Mark
from embodiflow.reports.findings import Table
from embodiflow.reports.scores import Figure

PICTURE_BYTES = 3 * 2**20  # For the whole page.
MAX_TEXT = 400


class Notice(NamedTuple):
    """Something for a person to do."""

    title: str
    detail: str
    command: str = ""
    overrules: bool = False  # The summary does not offer such a command without its reasons.


class Version(NamedTuple):
    number: int
    status: str
    reason: str  # The gate's.
    score: Figure | None
    other_data: bool  # Than the scored version before it was validated on.


@dataclass
class Details:
    """The version that a section describes. What its lost files held stays empty."""

    number: int
    in_service: bool
    card: Card = field(default_factory=lambda: Card(""))
    task: str = ""
    scores: list[Figure] = field(default_factory=list)
    other_scores: list[Figure] = field(default_factory=list)
    training_files: Sequence[str] = ()
    training_examples: int | None = None
    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # By stage.
    weaknesses: Sequence[Table] = ()
    errors: Sequence[Table] = ()  # As its stages listed them.
    curves: Sequence[Chart] = ()
    pictures: Sequence[Path] = ()
    origin: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Section:
    name: str
    notices: list[Notice] = field(default_factory=list)
    shown: Details | None = None
    challenger: Version | None = None
    comparison: Sequence[Table] = ()
    versions: Sequence[Version] = ()  # The latest, oldest first.
    version_count: int = 0
    rules: Mapping[str, float] = field(default_factory=dict)
    history: Sequence[Any] = ()

    def trend(self) -> Chart | None:
        marks = [
            Mark(v.number, v.score.value, v.score.interval, v.other_data, v.status == "in service")
            for v in self.versions
            if v.score
        ]
        return Chart("Validation score, out of 100", "version", marks) if marks[1:] else None


def environment() -> Environment:
    return Environment(
        loader=PackageLoader("embodiflow.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(title: str, sections: Sequence[Section]) -> str:
    """The models that need a person come first."""
    templates = environment()
    templates.filters["short"] = _short
    room = PICTURE_BYTES

    def inlined(picture: Path) -> str:
        nonlocal room
        if (size := picture.stat().st_size) > room:
            return ""
        room -= size
        kind, data = picture.suffix[1:], base64.b64encode(picture.read_bytes()).decode()
        return f"data:image/{kind};base64,{data}"

    templates.filters["inlined"] = inlined
    ordered = sorted(sections, key=lambda section: not section.notices)
    page = templates.get_template("page.html")
    return page.render(title=title, now=datetime.now(UTC), sections=ordered)


def _short(value: object, limit: int = MAX_TEXT) -> str:
    words = "" if value is None else str(value)
    return words if len(words) <= limit else f"{words[:limit]}…"
