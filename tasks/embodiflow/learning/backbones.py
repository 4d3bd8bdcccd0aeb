"""Pretrained models by name, and random ones of the same shapes for tests and benchmarks."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.learning.config import Backbone

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

RANDOM = "random:"
_SIZES = "vocab_size hidden_size intermediate_size num_hidden_layers num_attention_heads".split()
ARCHITECTURES: dict[str, tuple[str, tuple[int, ...], dict[str, Any]]] = {
    "tiny-llama": ("llama", (1024, 64, 128, 2, 4), {"initializer_range": 0.15}),
    "tiny-bert": ("bert", (1024, 64, 128, 2, 4), {"initializer_range": 0.1}),
    "minilm": ("bert", (30522, 384, 1536, 6, 12), {}),
    "bert-base": ("bert", (30522, 768, 3072, 12, 12), {}),
    "smollm2-135m": (
        "llama",
        (49152, 576, 1536, 30, 9),
        {"num_key_value_heads": 3, "tie_word_embeddings": True},
    ),
    "qwen2.5-7b": ("qwen2", (152064, 3584, 18944, 28, 28), {"num_key_value_heads": 4}),
}
CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def pin(backbone: Backbone) -> Backbone:
    """The same backbone, with a hub model's revision resolved to a commit."""
    if backbone.name.startswith(RANDOM) or os.path.isabs(backbone.name):
        return Backbone(backbone.name)
    return Backbone(backbone.name, _folder(backbone).name)


def load(
    backbone: Backbone,
    *,
    causal: bool,
    dtype: torch.dtype = torch.float32,
    corpus: Iterable[str] = (),
) -> tuple[Any, Any]:
    """A model and its tokenizer. A random backbone learns its tokenizer from `corpus`."""
    auto: Any = AutoModelForCausalLM if causal else AutoModel
    if not backbone.name.startswith(RANDOM):
        folder = _folder(backbone)
        model = auto.from_pretrained(folder, dtype=dtype, use_safetensors=True)
        return model, AutoTokenizer.from_pretrained(folder)
    if (name := backbone.name.removeprefix(RANDOM)) not in ARCHITECTURES:
        raise EmbodiflowError(f"no random backbone {name!r}; there are {', '.join(ARCHITECTURES)}")
    kind, sizes, extra = ARCHITECTURES[name]
    config = AutoConfig.for_model(kind, **dict(zip(_SIZES, sizes, strict=True)), **extra)
    torch.manual_seed(0)
    return auto.from_config(config, dtype=dtype).eval(), _tokenizer(corpus, sizes[0], causal)


def _folder(backbone: Backbone) -> Path:
    if os.path.isabs(backbone.name):
        if not Path(backbone.name, "config.json").exists():
            raise EmbodiflowError(f"{backbone.name} is not a model folder: it has no config.json")
        return Path(backbone.name)
    wanted: dict[str, Any] = {
        "repo_id": backbone.name,
        "revision": backbone.revision,
        "allow_patterns": ["*.json", "*.txt", "*.jinja", "*.model", "model*.safetensors"],
    }
    if re.fullmatch(r"[0-9a-f]{40}", backbone.revision or ""):  # A commit cannot have changed.
        with suppress(OSError):
            return Path(snapshot_download(**wanted, local_files_only=True))
    try:
        return Path(snapshot_download(**wanted))
    except Exception as error:  # The hub's client raises a dozen unrelated types.
        raise DownloadError(
            f"could not download {backbone.name} at revision {backbone.revision or 'main'} "
            f"({type(error).__name__}). To use a local copy, set backbone.name in params.yaml "
            "to its absolute path."
        ) from error


def _tokenizer(corpus: Iterable[str], size: int, causal: bool) -> Any:
    start, end, pad = special = ["<|im_start|>", "<|im_end|>", "<|pad|>"]
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=not causal)
    bpe.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=size, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    bpe.train_from_iterator(corpus, trainer)
    if not causal:
        bpe.post_processor = processors.BertProcessing((end, 1), (start, 0))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=bpe, eos_token=end, pad_token=pad, chat_template=CHAT_TEMPLATE
    )
