"""Figures, drawn without pyplot so that no display is needed."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure


def plot_reliability(bins: Sequence[tuple[float, float, int]], path: Path) -> None:
    """Accuracy against confidence. A point's area shows how many states are in its bin."""
    confidence, accuracy, counts = zip(*bins, strict=True)
    figure = Figure(figsize=(4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    axes.scatter(confidence, accuracy, [15 + 300 * count / sum(counts) for count in counts])
    axes.set(
        xlabel="confidence", ylabel="share of optimal actions", title="The prior's reliability"
    )
    figure.savefig(path, dpi=120)
