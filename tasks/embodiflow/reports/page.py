"""The HTML report. Every picture is inlined, and every text is escaped."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from embodiflow.files import read_json, read_jsonl
from embodiflow.reports import plots
from embodiflow.reports.cards import label


@dataclass(frozen=True)
class Section:
    """One model: the version that is shown, which is its champion if it has one, and the rest."""

    shown: Mapping[str, Any]
    versions: Sequence[Mapping[str, Any]]
    history: Sequence[Mapping[str, Any]]
    origin: Mapping[str, Any]
    card: Any
    reports: Path  # A folder for each stage, as the stages wrote them.

    def pictures(self) -> list[tuple[str, str]]:
        """A description and a data URL for each."""
        found = []
        for path in self.reports.glob("*/intervals.json"):
            found.append(("Test scores beside baselines", plots.intervals(read_json(path)), "png"))
        for stage in self.origin["stages"]:
            if (path := self.reports / stage / "curves.jsonl").exists():
                found.append(
                    (f"Learning curves of {stage}", plots.curves(stage, read_jsonl(path)), "png")
                )
        for kind in ("png", "gif"):
            found += ((p.stem, p.read_bytes(), kind) for p in self.reports.glob(f"*/*.{kind}"))
        return [(alt, _data_url(picture, kind)) for alt, picture, kind in found]

    def graph(self) -> str:
        stages = self.origin["stages"]
        edges = [
            (a, b) for a in stages for b in stages if stages[a]["outs"].keys() & stages[b]["deps"]
        ]
        return _data_url(plots.chain(list(stages), edges), "png")

    def errors(self) -> list[Mapping[str, str]]:
        return [row for path in self.reports.glob("*/errors.json") for row in read_json(path)][:10]


def render(title: str, sections: Sequence[Section]) -> str:
    loader = PackageLoader("embodiflow.reports", ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.filters["label"] = label
    return templates.get_template("page.html").render(title=title, sections=sections)


def _data_url(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
