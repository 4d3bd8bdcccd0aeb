"""Generating a token at a time, with the model's own cache of keys, values or recurrent state."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import DynamicCache

from embodiflow.learning.batches import by_length, padded
from embodiflow.learning.runtime import finite
from embodiflow.lm.model import TorchReader
from embodiflow.lm.tree import TokenTree

if TYPE_CHECKING:
    from embodiflow.lm.general.model import GeneralModel

CACHE_NAMES = ("cache", "past_key_values", "cache_params")
# Layers for which a mask hides padding on the left, and distances do not count it.
PLAIN_ATTENTION = {"full_attention", "sliding_attention"}


@dataclass
class _Batch:
    """Branches that share a cache."""

    tips: list[int]
    real: Tensor  # [branch, position]: which are not padding.
    cache: Any = None


class StepReader(TorchReader):
    """A tip whose parent was a tip of the last call costs one token. Any other is read afresh."""

    def __init__(self, network: "GeneralModel") -> None:
        self.network, self.tree = network, TokenTree()
        self._batches: list[_Batch] = []
        self._cache_name = next((name for name in CACHE_NAMES if name in network.accepts), None)
        config = network.model.config.get_text_config()
        self._pads = (
            "position_ids" in network.accepts
            and set(getattr(config, "layer_types", None) or ()) <= PLAIN_ATTENTION
            and not any(hasattr(module, "conv1d") for module in network.model.modules())
            and network.switch == torch.inf
        )

    def _anywhere(self, nodes: list[int]) -> Tensor:
        self._batches = []
        return finite(self.network.logits(self.tree, nodes))

    def _at_tips(self, nodes: list[int]) -> Tensor:
        tree, device = self.tree, self.network.runtime.device
        waiting, steps = dict.fromkeys(nodes), []
        for batch in self._batches:
            rows = {tip: row for row, tip in enumerate(batch.tips)}
            if not (tips := [node for node in waiting if tree.parents[node] in rows]):
                continue
            for tip in tips:
                del waiting[tip]
            kept = [rows[tree.parents[tip]] for tip in tips]
            if kept != list(range(len(rows))):
                batch.cache.reorder_cache(torch.tensor(kept, device=device))
            tokens = torch.tensor([[tree.tokens[tip]] for tip in tips], device=device)
            real = F.pad(batch.real[kept], (0, 1), value=True)
            steps.append((_Batch(tips, real, batch.cache), tokens))
        fresh = list(waiting)
        backwards = [[tree.tokens[node] for node in tree.path(tip)[::-1]] for tip in fresh]
        for group in self._groups(backwards):
            tokens, real = padded([backwards[index] for index in group], device)
            steps.append((_Batch([fresh[index] for index in group], real.flip(1)), tokens.flip(1)))
        logits = torch.cat([self._step(batch, tokens) for batch, tokens in steps])
        self._batches = [batch for batch, _ in steps if self._can_go_on(batch)]
        order = {tip: row for row, tip in enumerate(t for batch, _ in steps for t in batch.tips)}
        return finite(logits[[order[node] for node in nodes]])

    def _groups(self, sequences: list[list[int]]) -> Iterable[list[int]]:
        if self._pads:
            return by_length(sequences, self.network.runtime)
        alike = defaultdict(list)
        for index, sequence in enumerate(sequences):
            alike[len(sequence)].append(index)
        return alike.values()

    def _step(self, batch: _Batch, tokens: Tensor) -> Tensor:
        name, options = self._cache_name, dict[str, Any]()
        if name:
            options[name] = batch.cache
        if self._pads:
            options["attention_mask"] = batch.real.long()
            options["position_ids"] = (batch.real.cumsum(1) - 1).clamp_min(0)[:, -tokens.shape[1] :]
        output = self.network(tokens, 1, use_cache=bool(name), **options)
        batch.cache = output.get(name)
        return output.logits[:, -1]

    def _can_go_on(self, batch: _Batch) -> bool:
        """Only the library's usual cache is known to follow branches as they split and end."""
        return type(batch.cache) is DynamicCache and batch.real.shape[1] != self.network.switch
