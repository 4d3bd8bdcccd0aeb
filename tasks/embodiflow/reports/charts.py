"""The geometry of the report's charts, which it draws as SVG so that they fit any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

MAX_POINTS = 50


class Mark(NamedTuple):
    x: float
    y: float
    interval: tuple[float, float] | None = None
    apart: bool = False  # It cannot be compared with the mark before it.
    stressed: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    along: str  # What x counts.
    marks: Sequence[Mark]

    @classmethod
    def of_curve(cls, title: str, points: Sequence[tuple[float, float]]) -> Self:
        """A long curve is averaged in stretches."""
        stretches = np.array_split(np.array(sorted(points)), min(len(points), MAX_POINTS))
        return cls(title, "step", [Mark(*stretch.mean(0).tolist()) for stretch in stretches])

    @property
    def y_range(self) -> tuple[float, float]:
        values = [y for mark in self.marks for y in (mark.y, *(mark.interval or ()))]
        return min(values), max(values)

    def across(self, x: float) -> float:
        return _percent(x, self.marks[0].x, self.marks[-1].x)

    def down(self, y: float) -> float:
        return _percent(y, *reversed(self.y_range))


def _percent(value: float, start: float, end: float) -> float:
    return round(100 * (value - start) / (end - start), 1) if start != end else 50
