"""The forward pass of Llama and Qwen2 over a token tree, on weights loaded by transformers."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint
from transformers import LlamaModel, Qwen2Model

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.learning.frozen import Frozen
from embodiflow.learning.runtime import Runtime
from embodiflow.lm.lora import Projection


class KeyValues:
    """One layer's keys and values for the nodes read so far."""

    def __init__(self) -> None:
        self.size, self._store = 0, torch.empty(0)

    def extended(self, new: Tensor) -> Tensor:
        """Write after the first `size` nodes. The caller moves `size` on, past real nodes only."""
        end = self.size + len(new)
        if end > len(self._store):
            old, self._store = self._store, new.new_empty(2 * end, *new.shape[1:])
            if self.size:
                self._store[: self.size] = old[: self.size]
        self._store[self.size : end] = new
        return self._store


class Layer(nn.Module):
    def __init__(self, source: Any, config: Any, runtime: Runtime) -> None:
        super().__init__()

        def joined(*names: str) -> Projection:
            return Projection({name: source.get_submodule(name) for name in names}, runtime)

        self.qkv = joined("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        self.out = joined("self_attn.o_proj")
        self.gate_up = joined("mlp.gate_proj", "mlp.up_proj")
        self.down = joined("mlp.down_proj")
        self.attention_norm = _Norm(source.input_layernorm, runtime)
        self.mlp_norm = _Norm(source.post_attention_layernorm, runtime)
        self.heads, self.kv_heads = config.num_attention_heads, config.num_key_value_heads

    def forward(
        self,
        x: Tensor,
        cos: Tensor,
        sin: Tensor,
        keys: Tensor,
        mask: Tensor,
        cache: KeyValues | None,
    ) -> Tensor:
        qkv = self.qkv(self.attention_norm(x)).unflatten(1, (self.heads + 2 * self.kv_heads, -1))
        # One rotation serves q, k and v: the angles of v's heads are zero.
        qkv = torch.addcmul(qkv * cos, qkv.roll(qkv.shape[-1] // 2, -1), sin)
        q, kv = qkv.split([self.heads, 2 * self.kv_heads], 1)
        x = x + self.out(self._attend(q, cache.extended(kv) if cache else kv, keys, mask))
        gate, up = self.gate_up(self.mlp_norm(x)).chunk(2, 1)
        return x + self.down(F.silu(gate) * up)

    def _attend(self, q: Tensor, kv: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        # [block, key-value head, node and query head, width]: the heads of a group share keys.
        q = q.unflatten(0, (len(keys), -1)).unflatten(2, (self.kv_heads, -1)).transpose(1, 2)
        shape, q = q.shape, q.flatten(2, 3)
        gathered = kv.flatten(1).index_select(0, keys.flatten()).view(*keys.shape, *kv.shape[1:])
        k, v = gathered.transpose(1, 2).chunk(2, 1)
        if q.is_cpu and q.dtype == torch.bfloat16:  # The fused kernel does not use bf16 units.
            mixed = torch.add(mask, q @ k.mT, alpha=q.shape[-1] ** -0.5).softmax(-1) @ v
        else:
            mixed = F.scaled_dot_product_attention(q, k, v, mask)
        return mixed.reshape(shape).transpose(1, 2).flatten(0, 1).flatten(1)


class _Norm:
    def __init__(self, source: Any, runtime: Runtime) -> None:
        self.weight = source.weight.detach().to(runtime.device, runtime.dtype)
        self.eps = source.variance_epsilon

    def __call__(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.weight.shape, self.weight, self.eps)


class Decoder(nn.Module):
    """Its only parameters are the adapter's, which it saves in PEFT's format."""

    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__()
        config, body = model.config, model.base_model
        windowed = getattr(config, "use_sliding_window", False)
        if windowed or not isinstance(body, LlamaModel | Qwen2Model):
            raise EmbodiflowError(
                f"the backbone is a {config.model_type} model; use one of the Llama or Qwen2 kind"
            )
        self.runtime, self.gradient_checkpointing = runtime, False
        self.layers: Any = nn.ModuleList(Layer(layer, config, runtime) for layer in body.layers)
        self.embeddings = body.embed_tokens.weight.detach().to(runtime.device, runtime.dtype)
        self.head = Frozen(model.lm_head.weight.detach().to(runtime.device, runtime.dtype))
        self.norm = _Norm(body.norm, runtime)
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

    def attach_adapter(self, rank: int, alpha: float) -> None:
        self.adapter = {"r": rank, "lora_alpha": alpha}
        for _, projection in self._projections():
            projection.attach(rank, alpha)

    def merge_adapter(self) -> None:
        for _, projection in self._projections():
            projection.merge()

    def save_adapter(self, folder: Path) -> None:
        targets = sorted({name for _, p in self._projections() for name in p.sizes})
        config = {"peft_type": "LORA", **self.adapter, "target_modules": targets}
        write_json(folder / "adapter_config.json", config)
        weights = {key: view.clone() for key, view in self.adapter_weights().items()}
        save_file(weights, folder / "adapter_model.safetensors")

    def load_adapter(self, folder: Path) -> None:
        config = read_json(folder / "adapter_config.json")
        self.attach_adapter(config["r"], config["lora_alpha"])
        saved = load_file(folder / "adapter_model.safetensors")
        for key, view in self.adapter_weights().items():
            view.copy_(saved[key])

    def adapter_weights(self) -> dict[str, Tensor]:
        return {
            f"base_model.model.model.layers.{index}.{key}": view
            for index, projection in self._projections()
            for key, view in projection.adapters().items()
        }

    def _projections(self) -> list[tuple[int, Projection]]:
        return [(i, p) for i, layer in enumerate(self.layers) for p in layer.children()]
