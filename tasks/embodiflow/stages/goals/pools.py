from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from embodiflow.files import write_json
from embodiflow.goals.config import PoolConfig
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job


def run(job: Job, pools: PoolConfig, model: Path, train: Path, out: Path) -> None:
    """Sample each training example's candidates from the SFT model."""
    interpreter, examples = GoalInterpreter.load(model), load_examples(train)
    # These act only on answers, so the `interpreter` stage sets them and nothing retrains.
    interpreter.pooling = pools = replace(pools, unsure_below=0, recall_weight=0, title_weight=0)
    sampled = list(job.each("pool", interpreter.pools(examples, job.seed), len(examples)))
    rows = [
        {"example": example.to_json(), "candidates": list(map(str, pool))}
        for example, pool in zip(examples, sampled, strict=True)
    ]
    write_json(out, {"config": asdict(pools), "pools": rows}, indent=None)
    job.finish({"distinct_candidates": fmean(map(len, sampled))})
