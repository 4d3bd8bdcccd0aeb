"""What can be told of any transformers model: its layers, its context and its settings."""

from collections.abc import Collection
from typing import Any

from torch import nn

# Settings that describe a checkpoint or its use, and leave the arithmetic alone.
BOOKKEEPING = """
    architectures transformers_version transformers.js_config dtype initializer_range use_cache
    vocab_size bos_token_id eos_token_id pad_token_id tie_word_embeddings gradient_checkpointing
    id2label label2id problem_type
""".split()


def departs_only_in(config: Any, settings: Collection[str]) -> bool:
    """Whether every other setting is one that the architecture declares, at its default."""
    defaults, free = type(config)().to_dict(), {*settings, *BOOKKEEPING}
    return all(
        key in free or key.startswith("_") or (key in defaults and value == defaults[key])
        for key, value in config.to_dict().items()
    )


def layer_stacks(model: Any) -> list[nn.ModuleList]:
    """The lists that hold the text layers, bottom first. Most models have one, and XLM four."""
    stacks: dict[str, nn.ModuleList] = {}
    for name, module in model.named_modules():
        if isinstance(module, nn.ModuleList) and not name.startswith(tuple(stacks)):
            stacks[f"{name}."] = module
    depth = getattr(model.config.get_text_config(), "num_hidden_layers", None)
    return [stack for stack in stacks.values() if len(stack) == depth] or list(stacks.values())


def positions(model: Any) -> int | None:
    """The most tokens that it can read at once, if it has such a limit."""
    config = model.config.get_text_config()
    names = ("max_position_embeddings", "max_seq_len", "max_target_positions")
    limit = next((n for name in names if (n := getattr(config, name, None) or 0) > 0), None)
    for name, table in model.named_modules():
        # RoBERTa and its relatives number their positions from after the padding's.
        padding = getattr(table, "padding_idx", None)
        if limit and name.endswith("position_embeddings") and padding is not None:
            return limit - padding - 1
    return limit
