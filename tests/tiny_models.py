"""Tiny random models of many architectures, saved as a user's backbone folder would be."""

from functools import cache

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    PreTrainedTokenizerFast,
    T5EncoderModel,
)

from embodiflow.bench.goals import generated_examples
from embodiflow.goals.model.codec import PromptFormat, write_answer
from embodiflow.grid.text import WORDS
from embodiflow.learning.config import Backbone
from embodiflow.learning.random_backbones import learn_tokenizer

VOCABULARY = 700
SHAPE = {"vocab_size": VOCABULARY, "hidden_size": 32, "num_hidden_layers": 2}
ATTENTION = SHAPE | {"num_attention_heads": 4, "initializer_range": 0.15}
LLAMA = ATTENTION | {"intermediate_size": 48, "num_key_value_heads": 2, "pad_token_id": 2}
WINDOWED = LLAMA | {"head_dim": 8, "sliding_window": 8}
BERT = ATTENTION | {"intermediate_size": 48}


def rotated(rope_type, **settings):
    return LLAMA | {"rope_parameters": {"rope_type": rope_type, "rope_theta": 1e4, **settings}}


SCALED = {"factor": 4.0, "original_max_position_embeddings": 64}
FAST = {
    "llama": ("llama", LLAMA),
    "qwen2": ("qwen2", LLAMA | {"tie_word_embeddings": True}),
    "biases": ("llama", LLAMA | {"attention_bias": True, "mlp_bias": True, "head_dim": 16}),
    "linear": ("llama", rotated("linear", factor=2.0)),
    "llama3": ("llama", rotated("llama3", **SCALED, low_freq_factor=1.0, high_freq_factor=4.0)),
}
DECODERS = FAST | {
    "yarn": ("llama", rotated("yarn", **SCALED)),
    "dynamic": ("llama", rotated("dynamic", factor=2.0)),
    "longrope": (
        "llama",
        rotated("longrope", **SCALED, short_factor=[1.0] * 4, long_factor=[3.0] * 4),
    ),
    "gelu": ("llama", LLAMA | {"hidden_act": "gelu"}),
    "unknown key": ("llama", LLAMA | {"residual_scale": 2}),
    "qwen2 window": ("qwen2", WINDOWED | {"use_sliding_window": True, "max_window_layers": 1}),
    "qwen3": ("qwen3", LLAMA | {"head_dim": 8}),
    "mistral": ("mistral", WINDOWED),
    "gemma2": ("gemma2", WINDOWED | {"final_logit_softcapping": 2.0}),
    "gemma3": ("gemma3_text", WINDOWED),
    "granite": ("granite", LLAMA | {"logits_scaling": 4.0}),
    "phi": ("phi", LLAMA),
    "phi3": ("phi3", LLAMA),
    "gpt2": ("gpt2", ATTENTION),
    "bloom": ("bloom", ATTENTION),
    "mixtral": ("mixtral", LLAMA | {"num_local_experts": 2}),
    "lfm2": ("lfm2", LLAMA | {"layer_types": ["conv", "full_attention"]}),
    "mamba": ("mamba", SHAPE | {"state_size": 4}),
}
ENCODERS = {
    "bert": ("bert", BERT),
    "bert decoder": ("bert", BERT | {"is_decoder": True}),
    "modernbert": ("modernbert", BERT | {"pad_token_id": 2, "local_attention": 4}),
    "mpnet": ("mpnet", BERT),
    "roberta": ("roberta", BERT),
    "distilbert": ("distilbert", ATTENTION | {"hidden_dim": 48}),
    "albert": ("albert", BERT),
    "t5": ("t5", SHAPE | {"num_attention_heads": 4, "d_kv": 8, "d_ff": 48}),
    "qwen3": DECODERS["qwen3"],
}


@cache
def corpus():
    format = PromptFormat()
    said = (f"{format.request(e)}{write_answer(e.goal)}" for e in generated_examples(48))
    return [*said, *[format.system, " ".join(WORDS)] * 5]


def byte_level(causal=True):
    return learn_tokenizer(corpus(), VOCABULARY, causal)


def sentence_pieces(marks="<s> $A", **settings):
    """Like SentencePiece, it puts a space before a text, and has an unknown token."""
    special = ["<s>", "</s>", "<unk>", "<end_of_turn>"]
    pieces = Tokenizer(models.BPE(unk_token="<unk>"))
    pieces.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    pieces.decoder = decoders.Metaspace(prepend_scheme="first")
    alphabet = [*map(chr, range(33, 127)), "\n"]
    trainer = trainers.BpeTrainer(
        vocab_size=400, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    pieces.train_from_iterator(corpus(), trainer)
    pieces.post_processor = processors.TemplateProcessing(marks, None, [("<s>", 0), ("</s>", 1)])
    named = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    return PreTrainedTokenizerFast(tokenizer_object=pieces, **named | settings)


def save_decoder(folder, name="llama", tokenizer=None, **changes):
    kind, settings = DECODERS[name]
    return _save(folder, AutoModelForCausalLM, kind, settings | changes, tokenizer or byte_level())


def save_encoder(folder, name="bert", **changes):
    kind, settings = ENCODERS[name]
    has_no_cls = kind in ("t5", "qwen3")
    tokenizer = sentence_pieces("$A </s>", pad_token="<unk>") if has_no_cls else byte_level(False)
    tokenizer.chat_template = None
    return _save(folder, AutoModel, kind, settings | changes, tokenizer)


def _save(folder, auto, kind, settings, tokenizer):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, **settings)
    model = T5EncoderModel(config) if kind == "t5" else auto.from_config(config)
    for name, weight in model.named_parameters():
        if name.endswith(("bias", "norm.weight")):  # They start as constants, which hide mistakes.
            weight.data += 0.3 * torch.randn_like(weight)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Backbone(str(folder))
