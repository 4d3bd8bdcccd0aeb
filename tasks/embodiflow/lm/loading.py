"""Choosing the form of a language model, and the devices that hold it."""

from collections.abc import Iterable
from typing import Any

import torch

from embodiflow.learning import backbones, parallel
from embodiflow.learning.config import Backbone
from embodiflow.learning.hub import weight_files
from embodiflow.learning.runtime import Runtime
from embodiflow.lm.chat import Template
from embodiflow.lm.fast.decoder import Decoder, matches
from embodiflow.lm.general.model import GeneralModel
from embodiflow.lm.model import LanguageModel

WEIGHTS_SHARE = 0.7  # Of a GPU's memory. The rest is for activations and the cache.


def load_language_model(
    backbone: Backbone, corpus: Iterable[str] = (), sharded: bool = False
) -> tuple[LanguageModel, Any]:
    """The model, which has no adapter yet, and its tokenizer."""
    runtime, sharded = Runtime.detect(), sharded and parallel.processes() > 1
    device_map = "auto" if _needs_several_gpus(backbone, runtime) else None
    model, tokenizer = backbones.load(
        backbone, causal=True, dtype=runtime.dtype, corpus=corpus, device_map=device_map
    )
    backbones.check_tokens(Template(tokenizer).control_tokens(), model)
    if matches(model.config) and not (sharded or device_map):
        return Decoder(model, runtime), tokenizer
    return GeneralModel(model, runtime, sharded), tokenizer


def _needs_several_gpus(backbone: Backbone, runtime: Runtime) -> bool:
    """Whether one process has to spread the layers over the machine's GPUs."""
    if torch.cuda.device_count() < 2 or parallel.processes() > 1:
        return False
    folder = backbones.folder_of(backbone)
    size = sum(p.stat().st_size for p in weight_files(folder) if p.exists()) if folder else 0
    return size > WEIGHTS_SHARE * torch.cuda.get_device_properties(runtime.device).total_memory
