from pathlib import Path

from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.training import trained_encoder
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job


def run(job: Job, encoder: EncoderConfig, train: Path, out: Path) -> None:
    """Train the encoder contrastively, on real instructions and on generated commands."""
    trained_encoder(load_examples(train), encoder, job).save(out)
    job.finish({"final_loss": job.curves[-1]["loss"]})
