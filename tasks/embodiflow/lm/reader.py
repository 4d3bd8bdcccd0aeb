"""Reading a token tree as it grows, for inference."""

import torch
from torch import Tensor

from embodiflow.lm.decoder import Decoder, KeyValues
from embodiflow.lm.tree import TokenTree

PROMPT_NODES = 8192  # In one tree. The more branches a step has, the less each one costs.


class Reader:
    """Each node is read once, so ranking need not read again what sampling has read."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder, self.tree = decoder, TokenTree()
        self._caches = [KeyValues() for _ in decoder.layers]
        self._hidden: list[Tensor] = []

    def read(self, tips: list[int]) -> Tensor:
        runtime = self.decoder.runtime
        stride = 8192 if runtime.on_gpu else 1024
        # A prompt's nodes see much the same keys. The tips of different branches do not.
        block = 8 if self._hidden and not runtime.on_gpu else 32
        for start in range(len(self._hidden), len(self.tree), stride):
            nodes = range(start, min(start + stride, len(self.tree)))
            size = min(block, len(nodes))
            blocks = (tensor.to(runtime.device) for tensor in self.tree.blocks(nodes, size, size))
            self._hidden += self.decoder(*blocks, self._caches)[: len(nodes)].unbind()
            for cache in self._caches:
                cache.size = nodes.stop
        return torch.stack([self._hidden[tip] for tip in tips])
