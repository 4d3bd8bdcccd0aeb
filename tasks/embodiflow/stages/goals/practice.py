from functools import partial
from pathlib import Path

from embodiflow.encoder.config import EncoderConfig
from embodiflow.goals.config import PracticeConfig, SftConfig
from embodiflow.goals.data.practice.thesaurus import other_names, word_counts
from embodiflow.goals.model.interpreter import GoalInterpreter, make_lexicon
from embodiflow.goals.model.training import train_practice
from embodiflow.goals.schema import load_examples
from embodiflow.learning import parallel
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job


def run(
    job: Job,
    encoder: EncoderConfig,
    practice: PracticeConfig,
    sft: SftConfig,
    commands: Path,
    out: Path,
) -> None:
    """Make a LoRA adapter, and train it on the practice commands if there are any."""
    work = partial(_train, encoder.backbone, practice, sft, commands, out)
    parallel.launch(work, job, sft.processes)


def _train(
    encoder: Backbone, config: PracticeConfig, sft: SftConfig, path: Path, out: Path, job: Job
) -> None:
    commands, lexicon = load_examples(path), make_lexicon(encoder, other_names(), word_counts())
    model = GoalInterpreter.create(sft, [], job.seed, commands, lexicon)
    model.network.gradient_checkpointing = sft.gradient_checkpointing
    if commands:
        train_practice(model, commands, config, job)
    if parallel.is_main():
        model.save(out)
        job.finish({"final_loss": job.curves[-1]["loss"]} if commands else {})
