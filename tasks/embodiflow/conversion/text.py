"""A text encoder as the graph of `portable.text.TextGraph`, and a tokenizer as its one file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from embodiflow.conversion import bert
from embodiflow.conversion.graph import Graph, Weights
from embodiflow.conversion.tracing import check, trace
from embodiflow.errors import EmbodiflowError
from embodiflow.learning.padding import rectangle
from embodiflow.learning.pooling import pool_states, reads_first_only
from embodiflow.learning.text_encoder import TextEncoder
from embodiflow.learning.windows import Window
from embodiflow.portable.tokenizer import FILE

LONGEST_EXAMPLE = 150  # Beyond the reach of ModernBERT's local attention.


def write_text_encoder(
    weights: Weights,
    file: str,
    precision: str,
    body: TextEncoder,
    window: Window,
    modes: Sequence[str],
    dropout: float = 0.0,
    skip: int = 0,
) -> None:
    """`body` is in fp32 on the CPU. The other arguments are as for its forward pass."""

    def pooled(tokens: Tensor, real: Tensor) -> Tensor:
        return body.pooled(tokens.where(real, body.pad), real, modes, dropout, skip)

    rng, known = np.random.default_rng(0), len(body.model.get_input_embeddings().weight)

    def example(*lengths: int) -> dict[str, Tensor]:
        rows = [window.split(rng.integers(known, size=n).tolist())[0] for n in lengths]
        return dict(zip(("tokens", "real"), map(torch.from_numpy, rectangle(rows)), strict=True))

    longest = min(LONGEST_EXAMPLE, window.size - len(window.start) - len(window.end))
    examples = example(longest, 2), example(1, longest // 2, longest // 4)
    graph = Graph(weights, precision)
    if bert.fits(body):
        tokens = graph.input("tokens", np.int64, ["rows", "length"])
        real = graph.input("real", bool, ["rows", "length"])
        first_only = reads_first_only(modes, skip)
        states = bert.build_states(graph, body.model, tokens, real, dropout, first_only)
        given = [{states: torch.zeros(*e[real].shape, body.width), real: e[real]} for e in examples]
        outputs = trace(graph, nn.Module(), partial(pool_states, modes=modes, skip=skip), given)
    else:
        body.fast = False  # Our own pass draws its dropout masks where a trace cannot follow.
        if dropout:  # The trace of fused attention would lose its dropout.
            body.model.set_attn_implementation("eager")
        outputs = trace(graph, body, pooled, examples)
    graph.save(file, outputs)
    if not dropout:
        check(weights.folder / file, pooled, examples[-1], precision)


def write_tokenizer(tokenizer: Any, folder: Path) -> None:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise EmbodiflowError(f"its {type(tokenizer).__name__} cannot run without transformers")
    tokenizer.backend_tokenizer.save(str(folder / FILE), pretty=False)
