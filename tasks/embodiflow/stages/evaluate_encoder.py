from pathlib import Path

from embodiflow.encoder.evaluation import acceptance, map_at_r, role_accuracy
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job


def run(job: Job, model: Path, data: Path) -> None:
    """Measure the encoder on the test split, beside its own backbone before any training."""
    encoder, examples = InstructionEncoder.load(model), load_examples(data / "test.jsonl")
    metrics = acceptance(encoder.embed)
    for name, embed in {
        "test": encoder.embed,
        "test_backbone": encoder.untrained_backbone(),
    }.items():
        metrics[f"{name}_map_at_r"] = map_at_r(embed, examples).value
        metrics[f"{name}_role_accuracy"] = role_accuracy(embed, "test").value
    job.finish(metrics)
