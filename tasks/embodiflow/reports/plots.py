"""Figures as PNG, drawn without pyplot so that no display is needed."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

BLUE, GREY = "#2f6fb3", "#9aa5b1"


def reliability(bins: Sequence[tuple[float, float, int]]) -> bytes:
    """Accuracy against confidence. A point's area shows how many states are in its bin."""
    confidence, accuracy, counts = zip(*bins, strict=True)
    figure, [axes] = _figure(3)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=1)
    axes.scatter(confidence, accuracy, [12 + 200 * n / sum(counts) for n in counts], BLUE)
    axes.set(xlabel="confidence", ylabel="share of optimal actions", title="reliability")
    return _png(figure)


def curves(stage: str, points: Sequence[Mapping[str, float]]) -> bytes:
    """A panel for each quantity. A long curve gets a running mean."""
    names = [name for name in dict.fromkeys(k for point in points for k in point) if name != "step"]
    figure, panels = _figure(2.8 * len(names), len(names))
    for axes, name in zip(panels, names, strict=True):
        steps, values = np.array([(p["step"], p[name]) for p in points if name in p]).T
        if (window := len(values) // 25) > 1:
            axes.plot(steps, values, color=GREY, linewidth=0.5)
            steps, values = (
                np.convolve(x, np.ones(window) / window, "valid") for x in (steps, values)
            )
        axes.plot(steps, values, "o-" if len(values) < 12 else "-", color=BLUE)
        axes.set(xlabel="step", title=f"{stage}: {name.replace('_', ' ')}")
    return _png(figure)


def intervals(scores: Mapping[str, Sequence[float]]) -> bytes:
    """Each method's score and its 95% interval. The first is ours."""
    figure, [axes] = _figure(4.6)
    for row, (value, low, high) in enumerate(scores.values()):
        axes.plot([low, high], [row, row], color=GREY if row else BLUE)
        axes.plot(value, row, "o", color=GREY if row else BLUE)
    axes.set_yticks(range(len(scores)), [name.replace("_", " ") for name in scores])
    axes.set(ylim=(len(scores) - 0.5, -0.5), title="test score, 95% interval")
    return _png(figure)


def chain(stages: Sequence[str], edges: Sequence[tuple[str, str]]) -> bytes:
    """Stages in the order in which they run, with an arrow for each use of an output."""
    spans = [(stages.index(source), stages.index(target)) for source, target in edges]
    top = 0.17 * max((end - start for start, end in spans), default=1)  # Of the highest arc.
    figure, [axes] = _figure(1.5 * len(stages), height=0.2 + 1.4 * top)
    box = {"boxstyle": "round", "facecolor": "#e6f0fa", "edgecolor": BLUE}
    labels = [
        axes.text(x, 0, name, ha="center", va="center", bbox=box) for x, name in enumerate(stages)
    ]
    for start, end in spans:
        bend = 0 if end == start + 1 else -0.28
        arrow = {"arrowstyle": "->", "color": GREY, "connectionstyle": f"arc3,rad={bend}"}
        ends = {"patchA": labels[start].get_bbox_patch(), "patchB": labels[end].get_bbox_patch()}
        axes.annotate("", (end, 0), (start, 0), arrowprops=arrow | ends, zorder=4)
    axes.set(xlim=(-0.5, len(stages) - 0.5), ylim=(-0.15, top))
    axes.axis("off")
    return _png(figure)


def _figure(width: float, panels: int = 1, height: float = 2.6) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height), layout="constrained")
    row = figure.subplots(1, panels, squeeze=False)[0]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def _png(figure: Figure) -> bytes:
    figure.savefig(picture := io.BytesIO(), dpi=150, format="png")
    return picture.getvalue()
