from pathlib import Path

from embodiflow.encoder.evaluation import ACCEPTANCE_IN_CHINESE, acceptance, map_at_r, role_accuracy
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval


def run(job: Job, model: Path, data: Path) -> None:
    """Measure the encoder on the test split, beside its own backbone before any training."""
    encoder, examples = InstructionEncoder.load(model), load_examples(data / "test.jsonl")
    embedders = {"encoder": encoder.embed, "backbone": encoder.untrained_backbone()}
    metrics, intervals = acceptance(encoder.embed), {}
    tokenizer = encoder.tokenizer
    if tokenizer.unk_token_id not in tokenizer.encode("".join(ACCEPTANCE_IN_CHINESE)):
        checked = acceptance(encoder.embed, ACCEPTANCE_IN_CHINESE)
        metrics |= {f"chinese_{name}": value for name, value in checked.items()}
    for name, embed in embedders.items():
        intervals[name] = with_interval(retrieval := map_at_r(embed, examples))
        prefix = "test" if name == "encoder" else f"test_{name}"
        metrics[f"{prefix}_map_at_r"] = intervals[name][0]
        metrics[f"{prefix}_role_accuracy"] = (roles := role_accuracy(embed, "test")).value
        metrics[f"{prefix}_role_accuracy_examples"] = len(roles.earned)
    job.finish(metrics | {"test_examples": len(retrieval.earned)})
    job.attach("intervals.json", intervals)
