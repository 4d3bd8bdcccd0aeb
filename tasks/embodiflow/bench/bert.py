"""Our BERT pass alone beside transformers': the same weights, batches and precision."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch

from embodiflow.bench.timing import Row, one_thread, seconds
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.runtime import PRECISIONS, Runtime
from embodiflow.learning.text_encoder import TextEncoder

ENV = "MiniGrid-UnlockPickup-v0"
TEXTS, PASSES, ROUNDS = 64, 8, 5


def passes(backbone: Backbone, instructions: Sequence[str]) -> Iterator[Row]:
    """What the instruction encoder and the prior each ask of it, in both precisions."""
    found = collect(OracleConfig(ENV, 200, 1, 0.15, 1, 1), seed=0)["train"].states
    states = [state.text for state in found[:: len(found) // TEXTS][:TEXTS]]
    work = {
        "instructions": (instructions[:TEXTS], "mean", 0.0),
        "states": (states, "cls", 0.0),
        "dropout passes": (states[::PASSES] * PASSES, "cls", 0.1),
    }
    for precision, dtype in PRECISIONS.items():
        runtime, encoders = Runtime(Runtime.detect().device, dtype), []
        for attention in (None, "sdpa", "eager"):  # Ours, and each of the library's.
            model, tokenizer = backbones.load(
                backbone, causal=False, corpus=[*instructions, *states]
            )
            encoders.append(encoder := TextEncoder(model.to(runtime.device), runtime))
            if attention:
                encoder.fast = False
                model.set_attn_implementation(attention)
            encoder.freeze()
        for name, (texts, mode, dropout) in work.items():
            tokens = [[tokenizer.encode(text)] for text in texts]
            calls = [partial(encoder, tokens, [mode], dropout) for encoder in encoders]
            ours, *theirs = (len(texts) / least for least in _least_times(calls))
            against = "transformers, with its faster attention"
            yield Row(f"bert, {name}, {precision}", "texts/s", ours, max(theirs), against)


@torch.inference_mode()
def _least_times(calls: Sequence[Callable[[], object]]) -> list[float]:
    with one_thread():
        rounds = [list(map(seconds, calls)) for _ in range(ROUNDS)]
    return list(map(min, zip(*rounds, strict=True)))
