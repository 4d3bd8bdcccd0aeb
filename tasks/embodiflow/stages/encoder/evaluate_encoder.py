from pathlib import Path

from embodiflow.encoder import evaluation
from embodiflow.encoder.chinese import reads_chinese
from embodiflow.encoder.commands import CHINESE, ENGLISH
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval


def run(job: Job, model: Path, data: Path) -> None:
    """Measure the encoder on the test split, beside its own backbone before any training."""
    encoder, examples = InstructionEncoder.load(model), load_examples(data / "test.jsonl")
    embedders = {"encoder": encoder.embed, "backbone": encoder.untrained_backbone()}
    metrics, intervals, languages = evaluation.acceptance(encoder.embed), {}, {"": ENGLISH}
    if reads_chinese(encoder.tokenizer):
        checked = evaluation.acceptance(encoder.embed, evaluation.ACCEPTANCE_IN_CHINESE)
        metrics |= {f"chinese_{name}": value for name, value in checked.items()}
        languages["chinese_"] = CHINESE
    for name, embed in embedders.items():
        prefix = "test" if name == "encoder" else f"test_{name}"
        # The split may be empty, or have no two examples of one task.
        if (retrieval := evaluation.map_at_r(embed, examples)).earned:
            intervals[name] = with_interval(retrieval)
            metrics[f"{prefix}_map_at_r"] = retrieval.value
        for label, language in languages.items():
            roles = evaluation.role_accuracy(embed, "test", language=language)
            metrics[f"{prefix}_{label}role_accuracy"] = roles.value
            metrics[f"{prefix}_{label}role_accuracy_examples"] = len(roles.earned)
    job.finish(metrics | {"test_examples": len(retrieval.earned)})
    job.attach("intervals.json", intervals)
