import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from embodiflow.files import read_json, write_json
from embodiflow.goals.config import CoreConfig, GoalStudyConfig, PoolConfig, SftConfig
from embodiflow.goals.folds import fold_of
from embodiflow.goals.interpreter import GoalInterpreter
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.goals.scoring import best_candidate
from embodiflow.goals.training import train_core, train_dpo, train_sft
from embodiflow.learning.job import Job


def run(
    job: Job,
    sft: SftConfig,
    pools: PoolConfig,
    core: CoreConfig,
    goal_study: GoalStudyConfig,
    size: str,
    setting: str,
    fold: int,
    eai: Path,
    scenes: Path,
    out: Path,
) -> None:
    """One fold's answers from each method that fine-tunes, and from their ablations."""
    train, test = fold_of(load_examples(eai), setting, fold)
    sft = replace(sft, backbone=goal_study.backbones[size])
    model = GoalInterpreter.create(sft, train, job.seed)
    train_sft(model, train, sft, job)
    model.pooling = pools
    samples = list(model.samples(test))
    candidates = [list(dict.fromkeys(goals)) for goals in samples]
    answers = {
        "sft greedy": [goals[0] for goals in samples],
        "sft voting": [Counter(goals).most_common(1)[0][0] for goals in samples],
        "sft ranked": [answer.goal for answer in model.rank(test, candidates)],
        "sft pool's best": list(map(best_candidate, candidates, (e.goal for e in test))),
    }
    training_pools = list(zip(train, model.pools(train, job.seed), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder))

        def sft_model() -> GoalInterpreter:
            return GoalInterpreter.load(Path(folder), trainable=True)

        train_dpo(model := sft_model(), training_pools, core, goal_study.dpo_beta, Job(job.seed))
        answers["dpo"] = model.interpret(test)
        train_core(model := sft_model(), training_pools, replace(core, perturbed=0), Job(job.seed))
        answers["core, sampled pools only"] = model.interpret(test)
        train_core(model := sft_model(), training_pools, core, Job(job.seed))
    answers |= _variants(model, test, read_json(scenes))
    write_json(
        out,
        {m: dict(zip((e.id for e in test), map(str, g), strict=True)) for m, g in answers.items()},
    )


def _variants(
    model: GoalInterpreter, test: list[Example], scenes: dict[str, dict[str, list[str]]]
) -> dict[str, list[Goal]]:
    candidates = list(model.pools(test))
    ranked = model.rank(test, candidates)
    blind = [Example(e.instruction, tuple(scenes[e.id]["objects"])) for e in test]
    answers = {
        "core": [answer.goal for answer in ranked],
        "core, never unsure": [answer.candidates[0].goal for answer in ranked],
        "core pool's best": list(map(best_candidate, candidates, (e.goal for e in test))),
        "core, description and whole scene": model.interpret(blind),
    }
    model.pooling = replace(model.pooling, constrained=False)
    return answers | {"core, no grammar": model.interpret(test)}
