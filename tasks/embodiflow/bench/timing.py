"""How a row is measured."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest.mock import patch

import torch

WARM_UP = 2  # Items.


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
    """On one thread of a CPU it is the process's own time, so that other programs matter little."""
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    elif torch.get_num_threads() == 1:
        return time.process_time()
    return time.perf_counter()


def seconds(call: Callable[[], object]) -> float:
    start = now()
    call()
    return now() - start


@contextmanager
def one_thread() -> Iterator[None]:
    """For torch, and for the ONNX graphs that are loaded meanwhile."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with patch.dict(os.environ, OMP_NUM_THREADS="1"):
            yield
    finally:
        torch.set_num_threads(threads)


def rates_in_turns(
    calls: Sequence[Callable[[Any], object]], items: Sequence[Any], turns: int = 4
) -> list[float]:
    """Each call's items a second. They take turns, so that a busy spell slows them alike."""
    for call in calls:
        call(items[:WARM_UP])
    shares = [items[WARM_UP:][turn::turns] for turn in range(turns)]
    taken = [[seconds(partial(call, share)) for call in calls] for share in shares]
    return [(len(items) - WARM_UP) / sum(each) for each in zip(*taken, strict=True)]


def rate(work: Callable[[], int], warm_up: Callable[[], object] | None = None) -> float:
    """Items a second, where `work` returns how many it did. By default it is its own warm-up."""
    (warm_up or work)()
    start = now()
    return work() / (now() - start)
