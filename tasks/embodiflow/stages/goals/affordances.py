import random
from itertools import islice
from pathlib import Path

from embodiflow.goals.config import AffordancesConfig, FetchConfig
from embodiflow.goals.data import eai
from embodiflow.goals.data.practice.mixture import commands
from embodiflow.goals.schema import save_examples
from embodiflow.learning.job import Job


def run(job: Job, fetch: FetchConfig, affordances: AffordancesConfig, out: Path) -> None:
    """Generate practice commands. No example is read."""
    generated = commands(eai.things(fetch) if fetch.every else {}, random.Random(job.seed))
    save_examples(out, islice(generated, affordances.commands))
    job.finish({"commands": affordances.commands})
