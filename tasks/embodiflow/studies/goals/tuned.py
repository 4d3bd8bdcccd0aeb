"""One fold of the study: the paper's methods, from one SFT model, and the product beside them."""

import gc
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from embodiflow.files import read_json
from embodiflow.goals.config import PLAIN, CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.data.split import labelled
from embodiflow.goals.metrics import best_candidate
from embodiflow.goals.model.calibration import Calibration
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import (
    Pool,
    scouted_pools,
    train_core,
    train_sft,
    training_pools,
)
from embodiflow.goals.schema import Answer, Example, Goal, load_examples
from embodiflow.learning.job import Job
from embodiflow.lm.scoring import Question, score
from embodiflow.studies.goals.dpo import train_dpo
from embodiflow.studies.goals.folds import VIEWS, fold_of

Answers = dict[str, list[Goal]]  # By method, a goal for each test example.


@dataclass(frozen=True)
class Fold:
    train: Sequence[Example]
    test: Sequence[Example]
    scenes: Sequence[Sequence[str]]  # Every object around each test example.
    sft: SftConfig
    pooling: PoolConfig
    core: CoreConfig

    @classmethod
    def read(cls, eai: Path, scenes: Path, setting: str, fold: int, *configs: Any) -> Self:
        train, test = fold_of(load_examples(eai), setting, fold)
        known = read_json(scenes)
        return cls(labelled(train), test, [known[e.id]["objects"] for e in test], *configs)

    @property
    def blind(self) -> list[Example]:
        """The test examples with no title, and with the whole scene for their objects."""
        pairs = zip(self.test, self.scenes, strict=True)
        return [Example(example.instruction, tuple(scene)) for example, scene in pairs]

    def paper(self, dpo_beta: float, vary_pools: bool, job: Job) -> Answers:
        """With no practice commands, shortlist or memory, and always giving an answer."""
        model = GoalInterpreter.create(self.sft, self.train, job.seed)
        self._sft(model, (), job)
        pools = list(zip(self.train, model.pools(self.train, job.seed), strict=True))
        answers = self._chosen(model, "sft")
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder))
            del model

            def tuned(train: Callable[[GoalInterpreter], None]) -> GoalInterpreter:
                gc.collect()  # The last model takes gigabytes, and refers to itself.
                train(model := GoalInterpreter.load(Path(folder), trainable=True))
                return model

            def core(pools: list[Pool], config: CoreConfig) -> GoalInterpreter:
                return tuned(lambda m: train_core(m, pools, config, Job(job.seed)))

            def dpo() -> GoalInterpreter:
                return tuned(lambda m: train_dpo(m, pools, self.core, dpo_beta, Job(job.seed)))

            answers["dpo"] = _ranked(dpo(), self.test)
            if vary_pools:
                plain = replace(self.core, perturbed=0)
                answers["core, sampled pools only"] = _ranked(core(pools, plain), self.test)
                more = scouted_pools(self.train, self.sft, self.pooling, Job(job.seed))
                wider = [(e, pool + extra) for (e, pool), extra in zip(pools, more, strict=True)]
                answers["core, held-out pools"] = _ranked(core(wider, plain), self.test)
            model = core(pools, self.core)
        answers |= self._chosen(model, "core")
        answers["core ranked, whole scene"] = _ranked(model, self.blind)
        model.pooling = replace(model.pooling, constrained=False)
        return answers | {"core ranked, no grammar": _ranked(model, self.test)}

    def product(
        self, practised: Path, commands: Sequence[Example], everyday: Sequence[Example], job: Job
    ) -> dict[str, list[Answer]]:
        """With practice commands and memory. EAI's examples are tests, so they do not calibrate."""
        model = GoalInterpreter.load(practised, trainable=True).taking_on(self.train)
        self._sft(model, commands, job)
        pools = training_pools(model, self.train, Job(job.seed))
        train_core(model, pools, self.core, Job(job.seed), commands)
        model.pooling = self.pooling
        references = [example.goal for example in everyday]
        model.calibration = Calibration.fit(list(model.evidence(everyday)), references)
        return dict(zip(VIEWS, map(model.answers, (self.test, self.blind)), strict=True))

    def _sft(self, model: GoalInterpreter, commands: Sequence[Example], job: Job) -> None:
        train_sft(model, self.train, self.sft, job, commands)
        model.pooling = replace(self.pooling, **PLAIN)

    def _chosen(self, model: GoalInterpreter, name: str) -> Answers:
        """Each way of choosing among the same samples."""
        samples = list(model.samples(self.test))
        pools = [list(dict.fromkeys(goals)) for goals in samples]
        return {
            f"{name} greedy": [goals[0] for goals in samples],
            f"{name} voting": [Counter(goals).most_common(1)[0][0] for goals in samples],
            f"{name} ranked": highest(model, pools, list(map(model.question, self.test, pools))),
            f"{name} ranked, atoms in any order": _ranked_in_any_order(model, self.test, pools),
            f"{name} best": list(map(best_candidate, pools, (e.goal for e in self.test))),
        }


def _ranked(model: GoalInterpreter, examples: Sequence[Example]) -> list[Goal]:
    pools = list(model.pools(examples))
    return highest(model, pools, list(map(model.question, examples, pools)))


def _ranked_in_any_order(
    model: GoalInterpreter, examples: Sequence[Example], pools: Sequence[list[Goal]]
) -> list[Goal]:
    """With no canonical form: each candidate is scored in whatever order its atoms come."""
    rng, codec = random.Random(0), model.codec

    def question(example: Example, pool: list[Goal]) -> Question:
        room = codec.room_after(prompt := codec.prompt(example))
        return Question(prompt, [codec.atoms(rng.sample(g, len(g)))[:room] for g in pool])

    return highest(model, pools, list(map(question, examples, pools)))


def highest(
    model: GoalInterpreter, pools: Sequence[list[Goal]], questions: Sequence[Question]
) -> list[Goal]:
    """The paper's choice: the candidate with the highest mean token log-probability."""
    scores = score(model.network, questions)
    return [pool[each.index(max(each))] for pool, each in zip(pools, scores, strict=True)]
