from functools import partial
from pathlib import Path

from embodiflow.encoder.model import InstructionEncoder
from embodiflow.follower.config import FollowerConfig
from embodiflow.follower.model import FollowerModel, word_vectors
from embodiflow.follower.policy import Policy
from embodiflow.follower.reader import trained_reader
from embodiflow.learning.job import Job


def run(job: Job, follower: FollowerConfig, encoder: Path, policy: Path, out: Path) -> None:
    """Train the reader of missions on the encoder's vectors, and join it to the policy."""
    model, moves = InstructionEncoder.load(encoder), Policy.load(policy)
    reader = trained_reader(partial(word_vectors, model), follower, job)
    FollowerModel(model, reader, moves).save(out, encoder)
    job.finish({"final_loss": job.curves[-1]["loss"]})
