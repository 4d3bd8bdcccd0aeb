"""The goal interpreter: generate a pool of candidates, then take the one that scores highest."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from embodiflow.goals import lora
from embodiflow.goals.config import PoolConfig, SftConfig
from embodiflow.goals.language_model import LanguageModel, Question
from embodiflow.goals.prompts import Codec, PromptFormat, write_answer
from embodiflow.goals.sampling import sample_pools
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import Runtime

NAME = "goal-interpreter"


@dataclass
class GoalInterpreter:
    lm: LanguageModel
    codec: Codec
    backbone: Backbone
    pooling: PoolConfig | None = None  # Until it is set, decoding is greedy.

    @classmethod
    def create(cls, config: SftConfig, examples: Sequence[Example], seed: int) -> "GoalInterpreter":
        """The backbone with a fresh adapter."""
        runtime, format, backbone = Runtime.detect(), PromptFormat(), backbones.pin(config.backbone)
        corpus = (f"{format.system} {format.request(e)}{write_answer(e.goal)}" for e in examples)
        model, tokenizer = backbones.load(backbone, causal=True, dtype=runtime.dtype, corpus=corpus)
        torch.manual_seed(seed)
        lora.attach(model, config.rank, config.alpha)
        return cls(LanguageModel(model, runtime), Codec(tokenizer, format), backbone)

    @classmethod
    def load(cls, folder: Path, trainable: bool = False) -> "GoalInterpreter":
        manifest, runtime = read_manifest(folder, NAME), Runtime.detect()
        backbone = Backbone(**manifest["backbone"])
        source = backbone if backbone.revision else Backbone(os.path.abspath(folder / "base"))
        model, tokenizer = backbones.load(source, causal=True, dtype=runtime.dtype)
        lora.load(model.to(runtime.device), folder)
        if not trainable:
            lora.merge(model)
        codec = Codec(tokenizer, PromptFormat(**manifest["prompt"]))
        pooling = manifest["pooling"] and PoolConfig(**manifest["pooling"])
        return cls(LanguageModel(model, runtime), codec, backbone, pooling)

    def save(self, folder: Path) -> None:
        """Save the adapter, and the base weights too unless a hub revision names them."""
        lora.save(self.lm.model, folder)
        if not self.backbone.revision:
            self.lm.model.save_pretrained(folder / "base", state_dict=lora.base_state(self.lm.model))
            self.codec.tokenizer.save_pretrained(folder / "base")
        write_manifest(
            folder,
            NAME,
            backbone=asdict(self.backbone),
            prompt=asdict(self.codec.format),
            pooling=self.pooling and asdict(self.pooling),
        )

    def pools(self, examples: Sequence[Example], seed: int = 0) -> Iterator[list[Goal]]:
        """Each example's distinct candidates, the greedy one first."""
        config = self.pooling or PoolConfig((), group_size=1, top_k=1, max_new_tokens=96)
        prompts = [self.codec.prompt(example) for example in examples]
        sampled = sample_pools(self.lm, prompts, self.codec.end, config, seed)
        for example, answers in zip(examples, sampled, strict=True):
            goals = (self.codec.goal(answer, example) for answer in dict.fromkeys(answers))
            yield list(dict.fromkeys(goals))

    def question(self, example: Example, candidates: Iterable[Goal]) -> Question:
        return Question(self.codec.prompt(example), [self.codec.answer(g) for g in candidates])

    @torch.inference_mode()
    def choose(self, examples: Sequence[Example], pools: Sequence[list[Goal]]) -> list[Goal]:
        """Each pool's candidate with the highest mean token log-probability."""
        pairs = zip(examples, pools, strict=True)
        contested = (self.question(example, pool) for example, pool in pairs if len(pool) > 1)
        winners = (int(scores.argmax()) for part in self.lm.scores(contested) for scores in part)
        return [pool[next(winners) if len(pool) > 1 else 0] for pool in pools]

    def interpret(self, examples: Sequence[Example]) -> list[Goal]:
        return self.choose(examples, list(self.pools(examples)))
