"""SFT, candidate pools and CORE beside TRL, `generate` and PEFT: same model, text and precision."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from embodiflow.bench.generating import batched_pools
from embodiflow.bench.timing import Row, now, rate
from embodiflow.encoder.commands import THINGS, Move
from embodiflow.goals.config import GREEDY, CoreConfig, FetchConfig, PoolConfig, SftConfig
from embodiflow.goals.metrics import utility
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import Pool, core_loss, train_core, train_sft
from embodiflow.goals.schema import Atom, Example, Goal
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job
from embodiflow.learning.runtime import Runtime
from embodiflow.lm.scoring import Question
from embodiflow.params.files import read_section
from embodiflow.sources import PACKAGE

BATCH, UNSEEN = 8, 32
POOLING = replace(
    GREEDY, temperatures=(0.7, 1.2), group_size=4, top_k=20, max_new_tokens=32, constrained=False
)
TUNING: dict[str, Any] = {
    "epochs": 1,
    "batch_size": BATCH,
    "learning_rate": 6e-4,
    "partial_views": 0,
    "practice": 0,
    "balance": 0,
    "processes": 1,
    "gradient_checkpointing": False,
}
CORE = CoreConfig(**TUNING, sft_weight=1, rank_weight=1, margin=0.5, edge_weight=0.25, perturbed=0)


class Workload:
    def __init__(self, offline: bool, backbone: str, trained: Path | None = None) -> None:
        self.offline, self.runtime, self.trained = offline, Runtime.detect(), trained
        usual = "random:smollm2-135m" if offline else "HuggingFaceTB/SmolLM2-135M-Instruct"
        self.config = SftConfig(
            **TUNING, backbone=Backbone(backbone or usual), renamed=0, rank=16, alpha=32
        )
        self.size = 320 if self.runtime.on_gpu else 96

    @cached_property
    def examples(self) -> list[Example]:
        if self.offline:
            return generated_examples(342)
        from embodiflow.goals.data.eai import fetch

        examples = fetch(read_section(FetchConfig, "fetch", PACKAGE / "template"))
        return random.Random(0).sample(examples, len(examples))

    @cached_property
    def model(self) -> GoalInterpreter:
        """Trained for an epoch, so that its answers look like answers. That is also its warm-up."""
        if self.trained:
            return replace(GoalInterpreter.load(self.trained, trainable=True), pooling=POOLING)
        known = self.examples[:-UNSEEN]
        with self.runtime.device:
            model = GoalInterpreter.create(self.config, known, seed=0)
        model.pooling = POOLING
        train_sft(model, known, self.config, Job(quiet=True))
        return model

    def saved(self, folder: Path) -> list[Example]:
        """Save the model with the default settings for answering. Returns tasks new to it."""
        pooling = read_section(PoolConfig, "pools", PACKAGE / "template")
        replace(self.model, pooling=pooling).save(folder)
        return self.examples[-UNSEEN:]

    @cached_property
    def candidates(self) -> list[Pool]:
        """Random weights give no readable goals, so offline the pools are altered references."""
        examples = self.examples[: self.size // 2]
        if self.offline:
            return [
                (e, [e.goal, *(Goal(e.goal[:n]) for n in range(len(e.goal)))][:4]) for e in examples
            ]
        return list(zip(examples, self.model.pools(examples), strict=True))

    def peer(self) -> Any:
        """The same weights and adapter, in transformers and PEFT."""
        from peft import PeftModel

        with self.runtime.device:
            base, _ = backbones.load(self.model.backbone, causal=True, dtype=self.runtime.dtype)
        if not self.runtime.on_gpu and self.runtime.dtype == torch.bfloat16:
            base.set_attn_implementation("eager")  # There it is faster than the fused kernel.
        with tempfile.TemporaryDirectory() as folder:
            self.model.network.save_adapter(Path(folder), self.model.backbone)
            # Adapters in the model's precision are PEFT's fastest setting.
            options: dict[str, Any] = {"is_trainable": True, "autocast_adapter_dtype": False}
            return PeftModel.from_pretrained(base.to(self.runtime.device), folder, **options)

    def sft(self) -> Iterator[Row]:
        model, examples = self.model, self.examples[: self.size]
        start = now()
        train_sft(model, examples, self.config, Job(quiet=True))
        ours = len(examples) / (now() - start)
        questions = [model.question(example, [example.goal]) for example in examples]
        peer = _trl_rate(self.peer(), model.codec.tokenizer, questions, self.runtime)
        yield Row("sft", "examples/s", ours, peer, "TRL's SFTTrainer")

    def pools(self) -> Iterator[Row]:
        model, peer = self.model, self.peer().merge_and_unload().eval()
        ours = rate(lambda: len(list(model.pools(self.examples[: self.size]))))
        prompts = [model.codec.prompt(example) for example in self.examples[: self.size // 4]]
        batched = partial(
            batched_pools, peer, POOLING, model.codec.end, 64 if self.runtime.on_gpu else 4
        )
        theirs = rate(lambda: len(batched(prompts)), lambda: batched(prompts[:1]))
        yield Row("pools", "pools/s", ours, theirs, "generate, batched over examples and samples")

    def core(self) -> Iterator[Row]:
        model, pools, peer = self.model, self.candidates, self.peer()
        optimizer = torch.optim.AdamW([p for p in peer.parameters() if p.requires_grad], fused=True)
        against = "a padded batch a pool, full logits"

        def train_ours() -> int:
            train_core(model, pools, replace(CORE, learning_rate=1e-5), Job(quiet=True))
            return len(pools)

        def train_peer(some: Sequence[Pool]) -> int:
            for done, (example, pool) in enumerate(some, 1):
                scores = plain_scores(peer, model.question(example, [example.goal, *pool]))
                utilities = [utility(goal, example.goal, CORE.edge_weight) for goal in pool]
                (core_loss(scores[0], scores[1:], utilities, CORE) / BATCH).backward()
                if done % BATCH == 0:
                    optimizer.step()
                    optimizer.zero_grad()
            return len(some)

        theirs = rate(lambda: train_peer(pools), lambda: train_peer(pools[:BATCH]))
        yield Row("core training", "pools/s", rate(train_ours), theirs, against)

        questions, peer = [model.question(*pool) for pool in pools], peer.merge_and_unload().eval()
        with torch.inference_mode():
            ours = rate(lambda: sum(map(len, model.network.scores(questions))))
            theirs = rate(lambda: len([plain_scores(peer, question) for question in questions]))
        yield Row("core ranking", "pools/s", ours, theirs, against)


def plain_scores(model: Any, question: Question) -> Tensor:
    """Mean token log-probabilities the usual way: the prompt repeated, padding, and every logit."""
    prompt, answers = question
    width = max(map(len, answers))
    tokens = torch.tensor(
        [[*prompt, *a, *[0] * (width - len(a))] for a in answers], device=model.device
    )
    lengths = tokens.new_tensor([len(answer) for answer in answers])
    real = torch.arange(tokens.shape[1], device=model.device) < len(prompt) + lengths[:, None]
    logits = model(input_ids=tokens, attention_mask=real.long(), use_cache=False).logits
    log_probs = logits[:, len(prompt) - 1 : -1].float().log_softmax(-1)
    picked = log_probs.gather(2, tokens[:, len(prompt) :, None])[..., 0]
    return (picked * real[:, len(prompt) :]).sum(1) / lengths


def _trl_rate(model: Any, tokenizer: Any, questions: Sequence[Question], runtime: Runtime) -> float:
    """Its second epoch, on text that is already tokenised and with no gradient checkpointing."""
    from datasets import Dataset
    from transformers import TrainerCallback
    from trl import SFTConfig, SFTTrainer

    rows = [
        {"input_ids": [*prompt, *answer], "completion_mask": [0] * len(prompt) + [1] * len(answer)}
        for prompt, [answer] in questions
    ]
    ends = []

    class Clock(TrainerCallback):
        def on_epoch_end(self, *args: Any, **kwargs: Any) -> None:
            ends.append(now())

    with tempfile.TemporaryDirectory() as folder:
        settings = SFTConfig(
            folder,
            num_train_epochs=2,
            per_device_train_batch_size=BATCH,
            completion_only_loss=True,
            train_sampling_strategy="group_by_length",
            gradient_checkpointing=False,
            use_cpu=not runtime.on_gpu,
            bf16=False,  # The weights are in the runtime's precision, so autocast would only cost.
            optim="adamw_torch_fused",
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        data = Dataset.from_list(rows)
        SFTTrainer(
            model, settings, None, data, processing_class=tokenizer, callbacks=[Clock()]
        ).train()
    return len(rows) / (ends[1] - ends[0])


def generated_examples(count: int) -> list[Example]:
    """Model-written stand-ins for EAI's examples, of about their length."""
    rng, examples = random.Random(0), []
    for _ in range(count):
        moves = [Move.draw(rng) for _ in range(rng.choice([1, 2, 2, 3, 3, 6]))]
        text = ", then ".join(move.wordings(rng)[0] for move in moves)
        goal = Goal(Atom.of(move.relation, move.a[1], move.b[1]) for move in moves)
        objects = (
            *rng.sample(THINGS["train"], 3),
            *(name for atom in goal for name in atom.objects),
        )
        examples.append(Example(text, objects, goal, "Tidy up"))
    return examples
