"""Running one ONNX graph on the CPU."""

import os
from pathlib import Path

import numpy as np
import onnxruntime as ort

# One would remove the prior's dropout. The other is far slower than the nodes that it replaces.
SKIPPED_OPTIMISERS = {"EliminateDropout", "SkipLayerNormFusion"}
MOST_THREADS = 8  # The products are small, so more threads only wait for each other.


class Session:
    """A graph as a function, from arrays to a list of arrays."""

    def __init__(self, file: Path) -> None:
        options = ort.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 4  # A failure is raised, and need not be printed too.
        options.enable_mem_pattern = False  # It plans for each shape, and shapes seldom repeat.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.inner = ort.InferenceSession(
            file, options, ["CPUExecutionProvider"], disabled_optimizers=SKIPPED_OPTIMISERS
        )
        self.inputs: list[str] = [each.name for each in self.inner.get_inputs()]
        self.outputs: list[str] = [each.name for each in self.inner.get_outputs()]

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        return list(self.inner.run(self.outputs, dict(zip(self.inputs, arrays, strict=True))))


def finite(values: np.ndarray) -> np.ndarray:
    """A broken model has to fail, and not to answer."""
    if not np.isfinite(values).all():
        raise FloatingPointError("the model gives NaN")
    return values


def _threads() -> int:
    """By itself, ONNX Runtime would count cores that this process may not use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_THREADS)
