"""The goal interpreter: generate a pool of candidates, then take the one that scores highest."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch

from embodiflow.goals.config import GREEDY, PoolConfig, SftConfig
from embodiflow.goals.model.codec import Codec, PromptFormat, write_answer
from embodiflow.goals.model.grammar import Grammar, Vocabulary
from embodiflow.goals.model.memory import NOTHING, Memory, Recollection
from embodiflow.goals.schema import Answer, Candidate, Example, Goal, load_examples, save_examples
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import Runtime
from embodiflow.lm.decoder import Decoder
from embodiflow.lm.logprobs import Question, Scorer
from embodiflow.lm.reader import PROMPT_NODES, Reader
from embodiflow.lm.sampling import Request, sample_pools
from embodiflow.lm.tree import packs

NAME = "goal-interpreter"
MEMORY = "memory.jsonl"


@dataclass
class GoalInterpreter:
    decoder: Decoder
    codec: Codec
    vocabulary: Vocabulary
    examples: Sequence[Example]  # Those that it trained on.
    backbone: Backbone
    base: Any  # The backbone itself, where no hub revision can stand for it in a saved model.
    pooling: PoolConfig = GREEDY

    def __post_init__(self) -> None:
        self.scorer = Scorer(self.decoder)
        self.memory = Memory(self.examples, self.codec.format.most_objects)

    @classmethod
    def create(
        cls,
        config: SftConfig,
        examples: Sequence[Example],
        seed: int,
        commands: Sequence[Example] = (),
    ) -> "GoalInterpreter":
        """The backbone with a fresh adapter. Practice commands add only to its vocabulary."""
        both = [*examples, *commands]
        runtime, format, backbone = Runtime.detect(), PromptFormat(), backbones.pin(config.backbone)
        corpus = (f"{format.system} {format.request(e)}{write_answer(e.goal)}" for e in both)
        model, tokenizer = backbones.load(backbone, causal=True, dtype=runtime.dtype, corpus=corpus)
        decoder = Decoder(model, runtime)
        torch.manual_seed(seed)
        decoder.attach_adapter(config.rank, config.alpha)
        base = None if backbone.revision else model
        return cls(decoder, Codec(tokenizer, format), Vocabulary.of(both), examples, backbone, base)

    @classmethod
    def load(cls, folder: Path, trainable: bool = False) -> "GoalInterpreter":
        manifest, runtime = read_manifest(folder, NAME), Runtime.detect()
        backbone = Backbone(**manifest["backbone"])
        source = backbone if backbone.revision else Backbone(str(folder.absolute() / "base"))
        model, tokenizer = backbones.load(source, causal=True, dtype=runtime.dtype)
        decoder = Decoder(model, runtime)
        decoder.load_adapter(folder)
        if not trainable:
            decoder.merge_adapter()
        return cls(
            decoder,
            Codec(tokenizer, PromptFormat(**manifest["prompt"])),
            Vocabulary(**manifest["vocabulary"]),
            load_examples(folder / MEMORY),
            backbone,
            model if trainable and not backbone.revision else None,
            PoolConfig(**manifest["pooling"]),
        )

    def save(self, folder: Path) -> None:
        self.decoder.save_adapter(folder)
        save_examples(folder / MEMORY, self.examples)
        if self.base:
            self.base.save_pretrained(folder / "base")
            self.codec.tokenizer.save_pretrained(folder / "base")
        write_manifest(
            folder,
            NAME,
            backbone=asdict(self.backbone),
            prompt=asdict(self.codec.format),
            vocabulary=asdict(self.vocabulary),
            pooling=asdict(self.pooling),
        )

    def samples(self, examples: Sequence[Example], seed: int = 0) -> Iterator[list[Goal]]:
        """Each example's greedy answer and then its samples, repeats included."""
        return (goals for _, _, samples in self._trees(examples, seed) for goals in samples)

    def _trees(
        self, examples: Sequence[Example], seed: int
    ) -> Iterator[tuple[Reader, list[Example], list[list[Goal]]]]:
        """As many examples at a time as fit in one tree, with their samples."""
        prompted = ((example, self.codec.prompt(example)) for example in examples)
        for pack in packs(prompted, lambda pair: [pair[1]], PROMPT_NODES):
            reader, goal = Reader(self.decoder), cache(self.codec.goal)
            requests = [Request(prompt, self._grammar(example)) for example, prompt in pack]
            grown = sample_pools(reader, requests, self.codec.end, self.pooling, seed)
            yield reader, [example for example, _ in pack], [list(map(goal, g)) for g in grown]

    def pools(self, examples: Sequence[Example], seed: int = 0) -> Iterator[list[Goal]]:
        """Each example's distinct candidates, the greedy one first."""
        return (list(dict.fromkeys(goals)) for goals in self.samples(examples, seed))

    def question(self, example: Example, candidates: Iterable[Goal]) -> Question:
        return Question(self.codec.prompt(example), [self.codec.answer(g) for g in candidates])

    @torch.inference_mode()
    def rank(
        self, examples: Sequence[Example], pools: Sequence[list[Goal]], reader: Reader | None = None
    ) -> list[Answer]:
        """Add what the memory recalls to each pool, and order it."""
        remembers = self.pooling.recall_weight or self.pooling.title_weight
        recalled = list(self.memory.recall(examples)) if remembers else [NOTHING] * len(examples)
        pools = [list(dict.fromkeys(p + r.goals())) for p, r in zip(pools, recalled, strict=True)]
        questions = list(map(self.question, examples, pools))
        scores = (each.tolist() for part in self.scorer.scores(questions, reader) for each in part)
        return list(map(self._ordered, pools, questions, scores, recalled))

    def _ordered(
        self, pool: list[Goal], question: Question, means: list[float], recalled: Recollection
    ) -> Answer:
        """By mean token log-probability, plus the memory's support as far as the model is in doubt.

        Confidence is the probability of the whole answer, with no help from the grammar. What the
        model gives to no candidate is left to the memory's favourite.
        """
        chances = [math.exp(m * len(a)) for m, a in zip(means, question.answers, strict=True)]
        supports = list(map(recalled.support, pool))
        in_doubt = self.pooling.recall_weight * (1 - max(chances))
        weight = self.pooling.title_weight if recalled.same_title else in_doubt
        chances[supports.index(max(supports))] += max(0, 1 - sum(chances)) * max(supports)
        order = sorted(range(len(pool)), key=lambda i: -means[i] - weight * supports[i])
        unsure = not pool[order[0]] or sum(chances) < self.pooling.unsure_below
        return Answer([Candidate(pool[index], chances[index]) for index in order], unsure)

    def answers(self, examples: Sequence[Example]) -> list[Answer]:
        trees = self._trees(examples, seed=0)
        return [a for reader, some, samples in trees for a in self.rank(some, samples, reader)]

    def interpret(self, examples: Sequence[Example]) -> list[Goal]:
        return [answer.goal for answer in self.answers(examples)]

    def _grammar(self, example: Example) -> Grammar | None:
        if not self.pooling.constrained:
            return None
        # With no scene given, an object is one seen in training or a word of the instruction.
        said = re.findall(r"\b[^\W\d_]{3,30}\b", example.instruction.lower())
        objects = example.objects or list(dict.fromkeys([*self.vocabulary.objects, *said]))
        return Grammar(self.vocabulary, objects, self.codec.spell)
