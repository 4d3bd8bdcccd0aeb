"""How a row is measured."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import torch


@dataclass
class Row:
    name: str
    unit: str
    ours: float
    peer: float
    against: str
    ratio: float = field(init=False)

    def __post_init__(self) -> None:
        self.ratio = self.ours / self.peer


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def rate(work: Callable[[], int], warm_up: Callable[[], object] | None = None) -> float:
    """Items a second, where `work` returns how many it did. By default it is its own warm-up."""
    (warm_up or work)()
    start = now()
    return work() / (now() - start)
