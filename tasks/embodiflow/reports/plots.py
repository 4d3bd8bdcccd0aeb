"""Figures as PNG, drawn without pyplot so that no display is needed."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure

BLUE, GREY = "#2f6fb3", "#9aa5b1"


def reliability(bins: Sequence[tuple[float, float, int]]) -> bytes:
    """Accuracy against confidence. A point's area shows how many states are in its bin."""
    confidence, accuracy, counts = zip(*bins, strict=True)
    figure = Figure(figsize=(3, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=1)
    axes.scatter(confidence, accuracy, [12 + 200 * n / sum(counts) for n in counts], BLUE)
    axes.set(xlabel="confidence", ylabel="share of optimal actions", title="reliability")
    figure.savefig(picture := io.BytesIO(), dpi=150, format="png")
    return picture.getvalue()
