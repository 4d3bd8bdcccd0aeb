"""The model's own forward pass on padded batches, with PEFT's LoRA layers in it."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers.pytorch_utils import Conv1D

from embodiflow.learning import parallel
from embodiflow.learning.architecture import layer_stacks
from embodiflow.learning.batches import by_length, padded
from embodiflow.learning.runtime import Runtime
from embodiflow.lm.general.reader import StepReader
from embodiflow.lm.model import LanguageModel
from embodiflow.lm.scoring import Question, passes
from embodiflow.lm.tree import TokenTree


class GeneralModel(LanguageModel):
    reads_trees = False

    def __init__(self, model: Any, runtime: Runtime, sharded: bool = False) -> None:
        """A `sharded` model is split between the processes once it has its adapter."""
        super().__init__(model, runtime)
        self.model, self.sharded = model.requires_grad_(False).eval(), sharded
        self.tokens_per_reader = 4096 if runtime.on_gpu else 1024
        self.accepts = set(inspect.signature(model.forward).parameters)
        # LongRoPE turns to other frequencies for a whole batch once a row is longer than this.
        rope = getattr(model.config.get_text_config(), "rope_parameters", None) or {}
        switches = rope.get("rope_type") == "longrope"
        self.switch = rope["original_max_position_embeddings"] if switches else math.inf
        self._layers = [layer for stack in layer_stacks(model) for layer in stack]
        for layer in self._layers:
            layer.forward = partial(self._run_layer, layer.forward)
        # The last positions reach the head as a view with odd strides, which makes the product
        # hundreds of times slower. `contiguous` is not enough: it ignores dimensions of size 1.
        if head := model.get_output_embeddings():
            head.register_forward_pre_hook(lambda _, inputs: inputs[0].flatten().view_as(inputs[0]))
        if not sharded and not getattr(model, "hf_device_map", None):
            model.to(runtime.device)

    def train(self, mode: bool = True) -> Self:
        self.training = mode
        return self

    def forward(self, tokens: Tensor, last: int, **options: Any) -> Any:
        """The model's output, with logits for at least the `last` positions."""
        if "logits_to_keep" in self.accepts:
            options["logits_to_keep"] = last
        return self.model(input_ids=tokens, **options)

    def logits(self, tree: TokenTree, nodes: list[int]) -> Tensor:
        """Each branch is a row. Its padding comes after it, where a causal model never looks."""
        inner = {tree.parents[node] for node in nodes}
        paths = [tree.path(node) for node in nodes if node not in inner]
        waiting, found, parts = set(nodes), list[int](), []
        for group in self._batches(paths):
            places = []
            for row, path in enumerate(group):
                places += [(row, depth, node) for depth, node in enumerate(path) if node in waiting]
                waiting.difference_update(path)
            if not places:
                continue
            rows, depths, read = map(list, zip(*places, strict=True))
            sequences = [[tree.tokens[node] for node in path] for path in group]
            tokens, real = padded(sequences, self.runtime.device)
            width = tokens.shape[1]
            output = self(tokens, width - min(depths), attention_mask=real.long(), use_cache=False)
            parts.append(output.logits[rows, [depth - width for depth in depths]])
            found += read
        order = {node: index for index, node in enumerate(found)}
        return torch.cat(parts)[[order[node] for node in nodes]].to(self.runtime.device)

    def _batches(self, paths: list[list[int]]) -> Iterator[Sequence[list[int]]]:
        if self.sharded:
            yield paths
            return
        for long in (False, True):
            side = [path for path in paths if (len(path) > self.switch) == long]
            yield from ([side[i] for i in group] for group in by_length(side, self.runtime))

    def scores(self, questions: Iterable[Question]) -> Iterator[list[Tensor]]:
        if not self.sharded:
            yield from super().scores(questions)
            return
        # Every pass gathers weights from all processes, so one with less to do makes idle passes.
        questions = list(questions)
        own = len(list(passes(self, questions)))
        idle = parallel.most(own, self.runtime.device) - own
        yield from super().scores(questions)
        for _ in range(idle):
            [[nothing]] = super().scores([Question((0, 0), [(0,)])])
            if nothing.requires_grad:
                (0 * nothing.sum()).backward()

    def reader(self) -> StepReader:
        return StepReader(self)

    def _attach(self, rank: int, alpha: float) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        targets = dict(self._linear_layers())
        self.adapter["fan_in_fan_out"] = any(isinstance(m, Conv1D) for m in targets.values())
        inject_adapter_in_model(LoraConfig(**self.adapter, target_modules=[*targets]), self.model)
        for weight in self.model.eval().parameters():
            if weight.requires_grad:
                weight.data = weight.data.float()  # Steps are too small for bf16 to record.
        if self.sharded:
            parallel.shard_frozen(self.model, self._layers, self.runtime.device)

    def _linear_layers(self) -> Iterator[tuple[str, nn.Module]]:
        """Those in the layers, apart from the ones that PEFT cannot adapt."""
        inside = {module for layer in self._layers for module in layer.modules()}
        for name, module in self.model.named_modules():
            if module in inside and isinstance(module, nn.Linear | Conv1D):
                parent, _, own = name.rpartition(".")
                in_mamba = hasattr(self.model.get_submodule(parent), "conv1d")
                routes_to_experts = own in ("router", "gate")
                if not (routes_to_experts or (in_mamba and own == "out_proj")):
                    yield name, module

    def adapter_weights(self) -> dict[str, Tensor]:
        weights = self.model.named_parameters()
        return {k.replace(".default.", "."): w.detach() for k, w in weights if ".lora_" in k}

    def merge_adapter(self) -> None:
        from peft.tuners.lora import LoraLayer

        for name, module in list(self.model.named_modules()):
            if isinstance(module, LoraLayer):
                module.merge()
                self.model.set_submodule(name, module.get_base_layer())

    def _run_layer(self, forward: Callable[..., Any], *inputs: Any, **options: Any) -> Any:
        # The library's own checkpointing works only in training mode, which also turns dropout on.
        if self.gradient_checkpointing and torch.is_grad_enabled():
            return checkpoint(partial(forward, **options), *inputs, use_reentrant=False)
        return forward(*inputs, **options)
