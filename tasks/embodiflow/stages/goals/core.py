from functools import partial
from pathlib import Path

from embodiflow.files import read_json
from embodiflow.goals.config import CoreConfig, PoolConfig
from embodiflow.goals.model.continued import was_continued
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_core
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.learning import parallel
from embodiflow.learning.job import Job
from embodiflow.stages.finishing import copy_model


def run(
    job: Job, core: CoreConfig, model: Path, candidates: Path, commands: Path, out: Path
) -> None:
    """Train the SFT adapter on, to rank each pool's best candidate above the worse ones."""
    if was_continued(model):
        copy_model(model, out)
        return job.finish({})
    parallel.launch(partial(_train, core, model, candidates, commands, out), job, core.processes)


def _train(
    config: CoreConfig, model: Path, candidates: Path, commands: Path, out: Path, job: Job
) -> None:
    saved = read_json(candidates)
    pools = [
        (Example.from_json(row["example"]), list(map(Goal.parse, row["candidates"])))
        for row in saved["pools"]
    ]
    interpreter = GoalInterpreter.load(model, trainable=True, sharded=config.sharded)
    interpreter.pooling = PoolConfig(**saved["config"])
    train_core(interpreter, pools, config, job, load_examples(commands))
    if parallel.is_main():
        interpreter.save(out)
        job.finish({"final_loss": job.curves[-1]["loss"]})
