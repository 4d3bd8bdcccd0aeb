from dataclasses import replace
from pathlib import Path

from embodiflow.files import read_json
from embodiflow.goals.config import CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.studies.goals.config import GoalStudyConfig
from embodiflow.studies.goals.folds import fold_of, save_answers
from embodiflow.studies.goals.tuned import Fold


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
    commands: Path,
    scenes: Path,
    out: Path,
) -> None:
    """One fold's answers from each method that fine-tunes, and from their ablations."""
    train, test = fold_of(load_examples(eai), setting, fold)
    known, sft = read_json(scenes), replace(sft, backbone=goal_study.backbones[size])
    around = [known[example.id]["objects"] for example in test]
    methods = Fold(train, load_examples(commands), test, around, sft, pools, core)
    vary_pools = (size, setting) == ("small", "unseen") and fold in goal_study.pool_ablation_folds
    save_answers(out, test, methods.answers(goal_study.dpo_beta, vary_pools, job))
