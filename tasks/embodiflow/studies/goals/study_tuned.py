from dataclasses import replace
from pathlib import Path

from embodiflow.files import read_json, write_json
from embodiflow.goals.config import AffordancesConfig, CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.data.practice.validation import everyday_examples
from embodiflow.goals.data.split import labelled
from embodiflow.goals.metrics import best_candidate
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.studies.goals.config import GoalStudyConfig
from embodiflow.studies.goals.folds import fold_of, save_answers
from embodiflow.studies.goals.tuned import Fold


def run(
    job: Job,
    affordances: AffordancesConfig,
    sft: SftConfig,
    pools: PoolConfig,
    core: CoreConfig,
    goal_study: GoalStudyConfig,
    size: str,
    setting: str,
    fold: int,
    eai: Path,
    commands: Path,
    practised: Path,
    scenes: Path,
    out: Path,
    candidates: Path,
) -> None:
    """One fold's answers from each method that fine-tunes, and the product's candidates."""
    train, test = fold_of(load_examples(eai), setting, fold)
    known, backbone = read_json(scenes), goal_study.backbones[size]
    around = [known[example.id]["objects"] for example in test]
    methods = Fold(labelled(train), test, around, replace(sft, backbone=backbone), pools, core)
    vary_pools = (size, setting) == ("small", "unseen") and fold in goal_study.pool_ablation_folds
    answers, product = methods.paper(goal_study.dpo_beta, vary_pools, job), {}
    if backbone == sft.backbone:  # Only that one has practised.
        everyday = everyday_examples(affordances)
        product = methods.product(practised, load_examples(commands), everyday, Job(job.seed))
        answers |= {method: [each.goal for each in given] for method, given in product.items()}
        ranked = [[goal for goal, _ in answer.candidates] for answer in product["interpreter"]]
        answers["interpreter, never unsure"] = [goals[0] for goals in ranked]
        answers["interpreter best"] = list(map(best_candidate, ranked, (e.goal for e in test)))
    save_answers(out, test, answers)
    saved = {
        method: {
            example.id: [(str(goal), round(chance, 4)) for goal, chance in answer.candidates]
            for example, answer in zip(test, given, strict=True)
        }
        for method, given in product.items()
    }
    write_json(candidates, saved)
