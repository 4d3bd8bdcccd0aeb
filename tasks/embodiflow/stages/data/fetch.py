from pathlib import Path

from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data import eai
from embodiflow.goals.schema import save_examples
from embodiflow.learning.job import Job


def run(job: Job, fetch: FetchConfig, out: Path) -> None:
    """Download and verify the EAI benchmark, and write its examples."""
    examples = eai.fetch(fetch) if fetch.every else []
    save_examples(out, examples)
    job.finish({"examples": len(examples)})
