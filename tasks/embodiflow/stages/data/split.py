from pathlib import Path

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.data.split import checks, for_models, split_examples
from embodiflow.goals.data.user_files import read_examples
from embodiflow.goals.schema import load_examples, save_examples
from embodiflow.learning.job import Job


def run(job: Job, split: SplitConfig, eai: Path, examples: Path, out: Path) -> None:
    """Split EAI's examples and the user's into training, validation and test."""
    parts = split_examples(load_examples(eai) + read_examples(examples), split)
    for name, part in (parts | {"checks": checks(parts)}).items():
        save_examples(out / f"{name}.jsonl", map(for_models, part))
    job.finish({f"{name}_examples": len(part) for name, part in parts.items()})
