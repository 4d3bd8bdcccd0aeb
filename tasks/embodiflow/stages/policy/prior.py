from pathlib import Path

from embodiflow.grid.trajectories import Split
from embodiflow.learning.job import Job
from embodiflow.policy.calibration import calibration, reliability
from embodiflow.policy.config import PriorConfig
from embodiflow.policy.prior import Prior, train_prior
from embodiflow.reports import plots


def run(job: Job, prior: PriorConfig, data: Path, out: Path) -> None:
    """Fine-tune BERT on the oracle's labels, and measure it on states that it never saw."""
    train, validation = Split.load(data / "train.json"), Split.load(data / "validation.json")
    model = Prior.create(prior.backbone, job.seed, prior.layers(train.view))
    train_prior(model, train, validation.states, prior, job)
    model.save(out)
    judged = model.frozen().judge(states := Split.load(data / "test.json").states)
    metrics = calibration(*judged) | {"examples": len(states)}
    job.finish({f"test_{name}": value for name, value in metrics.items()})
    job.attach("reliability.png", plots.reliability(reliability(*judged)))
