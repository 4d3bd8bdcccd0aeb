from pathlib import Path

from embodiflow.goals.config import AffordancesConfig, CoreConfig, PoolConfig, SftConfig
from embodiflow.goals.data.practice.validation import everyday_examples
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.studies.goals.folds import save_pools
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
) -> None:
    """One fold's candidates from the interpreter as `run goals` trains it."""
    part = Fold.read(eai, scenes, setting, fold, sft, pools, core)
    product = part.product(practised, load_examples(commands), everyday_examples(affordances), job)
    save_pools(out, part.test, product)
