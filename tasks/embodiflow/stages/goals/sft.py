from functools import partial
from pathlib import Path

from embodiflow.goals.config import SftConfig
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_sft
from embodiflow.goals.schema import load_examples
from embodiflow.learning import parallel
from embodiflow.learning.job import Job


def run(job: Job, sft: SftConfig, train: Path, commands: Path, out: Path) -> None:
    """Fine-tune a LoRA adapter on the reference goals, and on practice commands."""
    parallel.launch(partial(_train, sft, train, commands, out), job, sft.processes)


def _train(config: SftConfig, train: Path, commands: Path, out: Path, job: Job) -> None:
    examples, practice = load_examples(train), load_examples(commands)
    model = GoalInterpreter.create(config, examples, job.seed, practice)
    train_sft(model, examples, config, job, practice)
    if parallel.is_main():
        model.save(out)
        job.finish({"final_loss": job.curves[-1]["loss"]})
