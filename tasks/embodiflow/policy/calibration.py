"""Whether the prior's confidence can be believed."""

import numpy as np

BINS = 10


def reliability(confidence: np.ndarray, right: np.ndarray) -> list[tuple[float, float, int]]:
    """Mean confidence, accuracy and count of each bin that is not empty."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    members = (bins == each for each in np.unique(bins))
    return [(float(confidence[m].mean()), float(right[m].mean()), int(m.sum())) for m in members]


def calibration(confidence: np.ndarray, right: np.ndarray) -> dict[str, float]:
    """Accuracy in percent, ECE, Brier score and, if there are both hits and misses, AUROC."""
    gaps = (count * abs(said - found) for said, found, count in reliability(confidence, right))
    metrics = {
        "accuracy": 100 * float(right.mean()),
        "ece": sum(gaps) / len(right),
        "brier": float(((confidence - right) ** 2).mean()),
    }
    hits, misses = confidence[right], np.sort(confidence[~right])
    if len(hits) and len(misses):
        below = np.searchsorted(misses, hits, "left") + np.searchsorted(misses, hits, "right")
        metrics["auroc"] = float(below.mean() / (2 * len(misses)))
    return metrics
