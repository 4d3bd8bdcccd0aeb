from pathlib import Path

from embodiflow.goals.config import AffordancesConfig, CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.data.practice.validation import everyday_examples
from embodiflow.goals.metrics import best_candidate
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.studies.goals.folds import save_answers, save_pools
from embodiflow.studies.goals.tuned import Fold


def run(
    job: Job,
    affordances: AffordancesConfig,
    sft: SftConfig,
    pools: PoolConfig,
    core: CoreConfig,
    setting: str,
    fold: int,
    eai: Path,
    commands: Path,
    practised: Path,
    scenes: Path,
    out: Path,
    candidates: Path,
) -> None:
    """One fold's answers from the interpreter as `run goals` trains it, and their candidates."""
    part = Fold.read(eai, scenes, setting, fold, sft, pools, core)
    product = part.product(practised, load_examples(commands), everyday_examples(affordances), job)
    answers = {method: [each.goal for each in given] for method, given in product.items()}
    ranked = [[goal for goal, _ in answer.candidates] for answer in product["interpreter"]]
    answers["interpreter, never unsure"] = [goals[0] for goals in ranked]
    answers["interpreter best"] = list(map(best_candidate, ranked, (e.goal for e in part.test)))
    save_answers(out, part.test, answers)
    save_pools(candidates, part.test, product)
