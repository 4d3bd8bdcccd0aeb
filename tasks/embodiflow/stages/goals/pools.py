from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from embodiflow.files import write_json
from embodiflow.goals.config import PLAIN, PoolConfig
from embodiflow.goals.data.split import labelled
from embodiflow.goals.model.continued import was_continued
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import doubtful, training_pools
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job


def run(job: Job, pools: PoolConfig, model: Path, train: Path, out: Path) -> None:
    """Sample candidates from the SFT model, for the training examples that it is in doubt about."""
    if was_continued(model):  # Its parent has been through CORE.
        write_json(out, {"pools": []})
        return job.finish({})
    interpreter = GoalInterpreter.load(model)
    examples = doubtful(interpreter, labelled(load_examples(train)), pools.budget)
    # These act only on answers, so the `interpreter` stage sets them and nothing retrains.
    interpreter.pooling = pools = replace(pools, **PLAIN)
    sampled = training_pools(interpreter, examples, job)
    rows = [{"example": e.to_json(), "candidates": list(map(str, pool))} for e, pool in sampled]
    write_json(out, {"config": asdict(pools), "pools": rows}, indent=None)
    job.finish({"distinct_candidates": fmean(len(pool) for _, pool in sampled)})
