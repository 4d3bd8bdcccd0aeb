from functools import partial
from pathlib import Path

from embodiflow.goals.config import SftConfig
from embodiflow.goals.data.split import labelled
from embodiflow.goals.model.continued import was_continued
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_sft
from embodiflow.goals.schema import load_examples
from embodiflow.learning import parallel
from embodiflow.learning.job import Job
from embodiflow.stages.finishing import copy_model


def run(job: Job, sft: SftConfig, model: Path, train: Path, commands: Path, out: Path) -> None:
    """Train the practised adapter on, with the examples and some practice commands among them."""
    if was_continued(model):
        copy_model(model, out)
        return job.finish({})
    parallel.launch(partial(_train, sft, model, train, commands, out), job, sft.processes)


def _train(
    config: SftConfig, model: Path, train: Path, commands: Path, out: Path, job: Job
) -> None:
    examples = labelled(load_examples(train))
    practised = GoalInterpreter.load(model, trainable=True, sharded=config.sharded)
    interpreter = practised.taking_on(examples)
    train_sft(
        interpreter, examples, config, job, load_examples(commands) if config.practice else ()
    )
    if parallel.is_main():
        interpreter.save(out)
        job.finish({"final_loss": job.curves[-1]["loss"]})
