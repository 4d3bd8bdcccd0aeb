"""One fold of the study: every method that fine-tunes, from one SFT model, and the ablations."""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from embodiflow.goals.config import CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.metrics import best_candidate
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import Pool, scouted_pools, train_core, train_sft
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.job import Job
from embodiflow.lm.scoring import Question, score
from embodiflow.studies.goals.dpo import train_dpo

Answers = dict[str, list[Goal]]  # By method, a goal for each test example.


@dataclass(frozen=True)
class Fold:
    train: Sequence[Example]
    commands: Sequence[Example]
    test: Sequence[Example]
    scenes: Sequence[Sequence[str]]  # Every object around each test example.
    sft: SftConfig
    pooling: PoolConfig
    core: CoreConfig

    def answers(self, dpo_beta: float, vary_pools: bool, job: Job) -> Answers:
        """Only `interpreter` and its variants use the memory, or may say "unsure"."""
        model = GoalInterpreter.create(self.sft, self.train, job.seed, self.commands)
        train_sft(model, self.train, self.sft, job, self.commands)
        model.pooling = replace(self.pooling, recall_weight=0, title_weight=0, unsure_below=0)
        answers = self._chosen(model, "sft", list(model.samples(self.test)))
        pools = list(zip(self.train, model.pools(self.train, job.seed), strict=True))
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder))

            def tuned(train: Callable[[GoalInterpreter], None]) -> GoalInterpreter:
                train(model := GoalInterpreter.load(Path(folder), trainable=True))
                return model

            def core(pools: list[Pool], config: CoreConfig) -> GoalInterpreter:
                return tuned(lambda m: train_core(m, pools, config, Job(job.seed), self.commands))

            dpo = tuned(lambda m: train_dpo(m, pools, self.core, dpo_beta, Job(job.seed)))
            answers["dpo"] = dpo.interpret(self.test)
            if vary_pools:
                plain = replace(self.core, perturbed=0)
                answers["core, sampled pools only"] = core(pools, plain).interpret(self.test)
                more = scouted_pools(
                    self.train, self.sft, self.pooling, Job(job.seed), self.commands
                )
                wider = [(e, pool + extra) for (e, pool), extra in zip(pools, more, strict=True)]
                answers["core, held-out pools"] = core(wider, plain).interpret(self.test)
            model = core(pools, self.core)
        samples = list(model.samples(self.test))
        return answers | self._chosen(model, "core", samples) | self._variants(model, samples)

    def _chosen(self, model: GoalInterpreter, name: str, samples: list[list[Goal]]) -> Answers:
        """Each way of choosing among the same samples."""
        pools = [list(dict.fromkeys(goals)) for goals in samples]
        return {
            f"{name} greedy": [goals[0] for goals in samples],
            f"{name} voting": [Counter(goals).most_common(1)[0][0] for goals in samples],
            f"{name} ranked": [answer.goal for answer in model.rank(self.test, pools)],
            f"{name} ranked, atoms in any order": _ranked_in_any_order(model, self.test, pools),
            f"{name} best": list(map(best_candidate, pools, (e.goal for e in self.test))),
        }

    def _variants(self, model: GoalInterpreter, samples: list[list[Goal]]) -> Answers:
        blind = [
            Example(e.instruction, tuple(s)) for e, s in zip(self.test, self.scenes, strict=True)
        ]
        blind_pools = list(model.pools(blind))
        answers = {"core ranked, whole scene": [a.goal for a in model.rank(blind, blind_pools)]}
        model.pooling = self.pooling
        ranked = model.rank(self.test, samples)
        pools = ([candidate.goal for candidate in answer.candidates] for answer in ranked)
        answers |= {
            "interpreter": [answer.goal for answer in ranked],
            "interpreter best": list(map(best_candidate, pools, (e.goal for e in self.test))),
            "interpreter, never unsure": [answer.candidates[0].goal for answer in ranked],
            "interpreter, whole scene": [a.goal for a in model.rank(blind, blind_pools)],
        }
        model.pooling = replace(self.pooling, constrained=False)
        return answers | {"interpreter, no grammar": model.interpret(self.test)}


def _ranked_in_any_order(
    model: GoalInterpreter, examples: Sequence[Example], pools: Sequence[list[Goal]]
) -> list[Goal]:
    """With no canonical form: each candidate is scored in whatever order its atoms come."""
    rng, codec = random.Random(0), model.codec

    def question(example: Example, pool: list[Goal]) -> Question:
        room = codec.room_after(prompt := codec.prompt(example))
        return Question(prompt, [codec.atoms(rng.sample(g, len(g)))[:room] for g in pool])

    scores = score(model.network, map(question, examples, pools))
    return [pool[each.index(max(each))] for pool, each in zip(pools, scores, strict=True)]
