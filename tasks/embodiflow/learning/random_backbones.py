"""Backbones with random weights in the shapes of real ones, for tests and benchmarks."""

from collections.abc import Iterable
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from embodiflow.errors import EmbodiflowError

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


def random_model(name: str, causal: bool, dtype: torch.dtype) -> Any:
    """The same weights at every call."""
    if (name := name.removeprefix(RANDOM)) not in ARCHITECTURES:
        raise EmbodiflowError(f"no random backbone {name!r}; there are {', '.join(ARCHITECTURES)}")
    kind, sizes, extra = ARCHITECTURES[name]
    shape = dict(zip(_SIZES, sizes, strict=True))
    config = transformers.AutoConfig.for_model(kind, **shape, **extra)
    auto: Any = transformers.AutoModelForCausalLM if causal else transformers.AutoModel
    torch.manual_seed(0)
    return auto.from_config(config, dtype=dtype).eval()


def learn_tokenizer(corpus: Iterable[str], size: int, causal: bool) -> Any:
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
