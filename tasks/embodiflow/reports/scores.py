"""A version's scores, each with what is known of its unit, interval and number of examples."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from typing import NamedTuple

from embodiflow.evidence import Results, score
from embodiflow.reports.cards import label

PERCENT, COUNT = "out of 100", "_examples"
_UNITS = {  # By the end of a built-in metric's name.
    "f1|accuracy|success|rate|map_at_r": PERCENT,
    "ece|brier": "0 to 1, lower is better",
    "auroc": "0 to 1",
    "acceptance": "1 if it passes",
    "acceptance_gap": "cosine similarity",
    "steps_over_optimal": "times the fewest steps",
}


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    interval: tuple[float, float] | None = None
    examples: int | None = None

    @property
    def is_percent(self) -> bool:
        return self.unit == PERCENT


def on_validation(metric: str, results: Results, recorded: float | None) -> Figure | None:
    """From the gate's results, or else from the score that its verdict recorded."""
    name = f"validation {label(metric)}"
    if not results:
        return None if recorded is None else Figure(name, recorded, PERCENT)
    value, low, high, examples = score(results)
    return Figure(name, value, PERCENT, (low, high), examples)


def reported(
    metrics: Mapping[str, float],
    intervals: Mapping[str, Sequence[float]],
    metric: str,
    built_in: bool,
) -> dict[str, Figure]:
    """A stage's metrics. `X_examples` counts the examples of `X`, and of each `X_*`.

    Only their author knows the scale of a workspace's own metrics, so those get no unit.
    """
    counts = {key.removesuffix(COUNT): int(n) for key, n in metrics.items() if key.endswith(COUNT)}
    return {
        key: Figure(
            label(key),
            value,
            _unit(key) if built_in else "",
            next(_intervals(key, value, intervals, metric), None),
            counts.get(max((s for s in counts if _is_under(key, s)), key=len, default="")),
        )
        for key, value in metrics.items()
        if not key.endswith(COUNT)
    }


def _is_under(key: str, stem: str) -> bool:
    return f"{key}_".startswith(f"{stem}_")


def _unit(key: str) -> str:
    return next((unit for end, unit in _UNITS.items() if re.search(f"(^|_)({end})$", key)), "")


def _intervals(
    key: str, value: float, intervals: Mapping[str, Sequence[float]], metric: str
) -> Iterator[tuple[float, float]]:
    """intervals.json has the model's own test score first, and then each baseline's, by name."""
    same_measure = key.endswith(metric.rpartition("_")[2])
    for place, (name, (middle, low, high)) in enumerate(intervals.items()):
        named = key in (name, f"test_{name}") or (same_measure and _is_under(key, f"test_{name}"))
        if (named or (not place and key == f"test_{metric}")) and isclose(
            middle, value, abs_tol=1e-3
        ):
            yield low, high
