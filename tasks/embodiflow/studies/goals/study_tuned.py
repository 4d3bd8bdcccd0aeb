from dataclasses import replace
from pathlib import Path

from embodiflow.goals.config import CoreConfig, PoolConfig, SftConfig
from embodiflow.learning.job import Job
from embodiflow.studies.goals.config import GoalStudyConfig
from embodiflow.studies.goals.folds import save_answers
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
    scenes: Path,
    out: Path,
) -> None:
    """One fold's answers from each of the paper's methods that fine-tunes."""
    sft = replace(sft, backbone=goal_study.backbones[size])
    part = Fold.read(eai, scenes, setting, fold, sft, pools, core)
    vary_pools = (size, setting) == ("small", "unseen") and fold in goal_study.pool_ablation_folds
    save_answers(out, part.test, part.paper(goal_study.dpo_beta, vary_pools, job))
