"""One layer of Llama or Qwen2, over the blocks of a token tree."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.learning.runtime import Runtime
from embodiflow.lm.fast.lora import Projection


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
        self.attention_norm = Norm(source.input_layernorm, runtime)
        self.mlp_norm = Norm(source.post_attention_layernorm, runtime)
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


class Norm:
    def __init__(self, source: Any, runtime: Runtime) -> None:
        self.weight = source.weight.detach().to(runtime.device, runtime.dtype)
        self.eps = source.variance_epsilon

    def __call__(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.weight.shape, self.weight, self.eps)
