from functools import partial
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.config import ContinuationConfig, SftConfig
from embodiflow.goals.data.split import labelled
from embodiflow.goals.model.continued import LESSONS, lesson_id
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.learning.manifest import FILE, read_manifest
from embodiflow.stages.finishing import copy_model


def run(
    job: Job,
    continuation: ContinuationConfig,
    sft: SftConfig,
    parent: Path,
    model: Path,
    train: Path,
    commands: Path,
    out: Path,
) -> None:
    """Teach the parent what is new in the examples. With no parent, pass the model on to SFT."""
    if not any(parent.iterdir()):
        copy_model(model, out)
        return job.finish({})
    from embodiflow.learning import parallel

    work = partial(_train, continuation, sft, parent, train, commands, out)
    parallel.launch(work, job, sft.processes)


def _train(
    config: ContinuationConfig,
    sft: SftConfig,
    parent: Path,
    train: Path,
    commands: Path,
    out: Path,
    job: Job,
) -> None:
    from embodiflow.goals.model.continuing import lessons_for, train_on
    from embodiflow.goals.model.interpreter import GoalInterpreter
    from embodiflow.learning import parallel

    examples, earlier = labelled(load_examples(train)), set(read_manifest(parent).get(LESSONS, ()))
    champion = GoalInterpreter.load(parent, trainable=True, sharded=sft.sharded)
    interpreter = champion.taking_on(examples)
    if lessons := lessons_for(champion, examples):
        train_on(interpreter, lessons, earlier, config, sft, job, load_examples(commands))
    if parallel.is_main():
        interpreter.save(out)
        taught = sorted(earlier.union(map(lesson_id, lessons)))
        write_json(out / FILE, read_manifest(out) | {LESSONS: taught})
        job.finish({"lessons": len(lessons)})
