"""The forward pass of Llama and Qwen2 over a token tree, on weights loaded by transformers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from embodiflow.learning.architecture import departs_only_in
from embodiflow.learning.frozen import Frozen
from embodiflow.learning.runtime import Runtime, finite
from embodiflow.lm.fast.layer import KeyValues, Layer, Norm
from embodiflow.lm.fast.lora import Projection
from embodiflow.lm.model import LanguageModel, TorchReader
from embodiflow.lm.tree import Blocks, TokenTree

MAX_GRAPHS = 8
# The settings that this pass follows at any value, those that `matches` checks, and those that
# published checkpoints carry but transformers does not read.
FOLLOWED = """
    hidden_size intermediate_size num_hidden_layers num_attention_heads num_key_value_heads head_dim
    max_position_embeddings rms_norm_eps attention_bias mlp_bias attention_dropout
    rope_parameters layer_types max_window_layers
    is_llama_config rope_interleaved use_mrope pretraining_tp
""".split()
# Rotations that are fixed frequencies and nothing more, with the settings that each may have.
ROTATIONS = {
    "default": set(),
    "linear": {"factor"},
    "llama3": {"factor", "low_freq_factor", "high_freq_factor", "original_max_position_embeddings"},
}


def matches(config: Any) -> bool:
    """Whether `Decoder` is tested to compute what transformers does with this configuration."""
    if config.model_type not in ("llama", "qwen2"):
        return False
    rope = config.rope_parameters
    return (
        ROTATIONS.get(rope["rope_type"]) == rope.keys() - {"rope_type", "type", "rope_theta"}
        and set(getattr(config, "layer_types", None) or ()) <= {"full_attention"}
        and departs_only_in(config, FOLLOWED)
    )


class Decoder(LanguageModel):
    """Its only parameters are the adapter's."""

    reads_trees = True
    tokens_per_reader = 8192  # The more branches a step has, the less each one costs.

    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__(model, runtime)
        config, body = model.config, model.base_model
        self._graphs: dict[tuple[int, ...], Any] = {}
        self.layers: Any = nn.ModuleList(Layer(layer, config, runtime) for layer in body.layers)
        self.embeddings = body.embed_tokens.weight.detach().to(runtime.device, runtime.dtype)
        self.head = Frozen(model.lm_head.weight.detach().to(runtime.device, runtime.dtype))
        self.norm = Norm(body.norm, runtime)
        self.frequencies = body.rotary_emb.inv_freq.to(runtime.device, torch.float32)
        rotated = config.num_attention_heads + config.num_key_value_heads
        heads = torch.arange(rotated + config.num_key_value_heads, device=runtime.device)
        self.rotated = (heads < rotated)[:, None]
        self.group = config.num_attention_heads // config.num_key_value_heads

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        keys: Tensor,
        visible: Tensor,
        caches: list[KeyValues] | None = None,
    ) -> Tensor:
        """The last hidden state of each node of `Blocks`."""
        x = self.embeddings[tokens]
        angles = positions[:, None, None] * self.frequencies * self.rotated
        cos = torch.cat([angles.cos(), angles.cos()], -1).to(x.dtype)
        sin = torch.cat([-angles.sin(), angles.sin()], -1).to(x.dtype)
        mask = torch.where(visible, 0, -torch.inf).to(x.dtype)
        mask = mask[:, None, :, None].expand(-1, -1, -1, self.group, -1).flatten(2, 3)
        for index, layer in enumerate(self.layers):
            inputs = x, cos, sin, keys, mask, caches[index] if caches else None
            if self.gradient_checkpointing and torch.is_grad_enabled():
                x = checkpoint(layer, *inputs, use_reentrant=False, preserve_rng_state=False)
            else:
                x = layer(*inputs)
        return self.norm(x)

    def logits(self, tree: TokenTree, nodes: list[int]) -> Tensor:
        sizes = (128, 256) if self.runtime.on_gpu else (32, 32)
        blocks = tree.blocks(range(len(tree)), *sizes)
        inputs = self.tensors(blocks)
        hidden = self._graphed(blocks.keys.shape, inputs)(*inputs)
        return self.head(hidden.index_select(0, inputs[0].new_tensor(nodes)))

    def reader(self) -> "TreeReader":
        return TreeReader(self)

    def tensors(self, blocks: Blocks) -> tuple[Tensor, ...]:
        return tuple(torch.from_numpy(array).to(self.runtime.device) for array in blocks)

    def _graphed(self, shape: tuple[int, ...], inputs: tuple[Tensor, ...]) -> Any:
        """A small model's training step is mostly kernel launches, which a CUDA graph replays at
        once. A graph keeps its activations, so it is no use where memory is short.
        """
        trains = self.training and torch.is_grad_enabled()
        if not (self.runtime.on_gpu and trains) or self.gradient_checkpointing:
            return self
        if shape not in self._graphs and len(self._graphs) < MAX_GRAPHS:
            # Capture happens on a side stream by design.
            torch.autograd.graph.set_warn_on_accumulate_grad_stream_mismatch(False)
            self._graphs[shape] = torch.cuda.make_graphed_callables(_Call(self), inputs, 1)
        return self._graphs.get(shape, self)

    def _attach(self, rank: int, alpha: float) -> None:
        for _, projection in self._projections():
            projection.attach(rank, alpha)

    def merge_adapter(self) -> None:
        for _, projection in self._projections():
            projection.merge()

    def adapter_weights(self) -> dict[str, Tensor]:
        return {
            f"model.layers.{index}.{key}": view
            for index, projection in self._projections()
            for key, view in projection.adapters().items()
        }

    def _projections(self) -> list[tuple[int, Projection]]:
        return [(i, p) for i, layer in enumerate(self.layers) for p in layer.children()]


class _Call(nn.Module):
    """Graphing a module replaces its `forward`, so each shape gets a module of its own."""

    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.decoder = decoder

    def forward(self, *blocks: Tensor) -> Tensor:
        return self.decoder(*blocks)


class TreeReader(TorchReader):
    """Each node is read once, so ranking need not read again what sampling has read."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder, self.tree = decoder, TokenTree()
        self._caches = [KeyValues() for _ in decoder.layers]
        self._hidden: list[Tensor] = []

    @torch.inference_mode()
    def logits(self, nodes: list[int], tokens: np.ndarray) -> np.ndarray:
        weights = self.decoder.head.weight[torch.from_numpy(tokens)]
        return (self._read(nodes).float() @ weights.float().T).cpu().numpy()

    def _at_tips(self, nodes: list[int]) -> Tensor:
        return self.decoder.head(self._read(nodes))

    _anywhere = _at_tips

    def _read(self, wanted: list[int]) -> Tensor:
        decoder, on_gpu = self.decoder, self.decoder.runtime.on_gpu
        stride = 8192 if on_gpu else 1024
        # A prompt's nodes see much the same keys. The tips of different branches do not.
        block = 8 if self._hidden and not on_gpu else 32
        for start in range(len(self._hidden), len(self.tree), stride):
            nodes = range(start, min(start + stride, len(self.tree)))
            size = min(block, len(nodes))
            inputs = decoder.tensors(self.tree.blocks(nodes, size, size))
            self._hidden += decoder(*inputs, self._caches)[: len(nodes)].unbind()
            for cache in self._caches:
                cache.size = nodes.stop
        return finite(torch.stack([self._hidden[node] for node in wanted]))
