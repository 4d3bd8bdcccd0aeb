from pathlib import Path

from embodiflow.encoder.model import InstructionEncoder
from embodiflow.follower.config import FollowerConfig
from embodiflow.follower.demonstrations import load_demonstrations
from embodiflow.follower.model import Follower, train_follower
from embodiflow.learning.job import Job


def run(job: Job, follower: FollowerConfig, encoder: Path, train: Path, out: Path) -> None:
    """Train a policy on the demonstrations, with the encoder's vector for a mission."""
    model = Follower.create(InstructionEncoder.load(encoder), follower.hidden_size, job.seed)
    train_follower(model, load_demonstrations(train), follower, job)
    model.save(out, encoder)
    job.finish({"final_loss": job.curves[-1]["loss"]})
