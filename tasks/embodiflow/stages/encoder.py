from pathlib import Path

from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.encoder.training import train_encoder, training_groups
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job


def run(job: Job, encoder: EncoderConfig, train: Path, out: Path) -> None:
    """Train the encoder contrastively, on real instructions and on generated commands."""
    groups = training_groups(load_examples(train), encoder, job.seed)
    model = InstructionEncoder.create(encoder, [text.text for g in groups for text in g], job.seed)
    train_encoder(model, groups, encoder, job)
    model.save(out)
    job.finish({"final_loss": job.curves[-1]["loss"]})
