from pathlib import Path

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.data.split import checks, combined, for_models, marked, split_examples
from embodiflow.goals.data.user_files import read_stored
from embodiflow.goals.schema import load_examples, save_examples
from embodiflow.learning.job import Job


def run(job: Job, split: SplitConfig, eai: Path, examples: Path, out: Path) -> None:
    """Split EAI's examples and the user's into training, validation and test."""
    own = list(map(marked, read_stored(examples)))
    parts = split_examples(combined(load_examples(eai), own), split)
    pinned = [example for example in own if example.pinned]
    for name, part in (parts | {"checks": checks(parts) + pinned}).items():
        save_examples(out / f"{name}.jsonl", (for_models(e, name == "validation") for e in part))
    job.finish({f"{name}_examples": len(part) for name, part in parts.items()})
