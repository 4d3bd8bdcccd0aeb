import random
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from embodiflow.files import write_json
from embodiflow.goals.config import AffordancesConfig, ContinuationConfig, PoolConfig
from embodiflow.goals.data.practice.validation import everyday_examples
from embodiflow.goals.data.split import CHECKED_PER_TASK, CHECKED_TASKS, labelled, normalise
from embodiflow.goals.metrics import is_exact
from embodiflow.goals.model.augment import partial_view
from embodiflow.goals.model.calibration import Calibration
from embodiflow.goals.model.continued import sample, was_continued, with_each_task
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import load_examples, save_examples
from embodiflow.learning.job import Job, stable_hash

MOST = 1000  # More examples would not change a few weights.


def run(
    job: Job,
    affordances: AffordancesConfig,
    pools: PoolConfig,
    continuation: ContinuationConfig,
    model: Path,
    validation: Path,
    out: Path,
) -> None:
    """Add everyday examples to the validation split, for the gate too, and fit confidence to it."""
    interpreter, examples = GoalInterpreter.load(model), labelled(load_examples(validation))
    fitted_with = interpreter.pooling
    interpreter.pooling = replace(
        fitted_with,
        score_only=pools.score_only,
        recall_weight=pools.recall_weight,
        title_weight=pools.title_weight,
    )
    # A robot has no titles, so confidence has to hold without them too.
    rng = random.Random(0)
    views = [partial_view(e, interpreter.examples, rng) for e in examples if e.title]
    # A wording of the workspace's own means what its examples say.
    taken = {normalise(example.instruction) for example in (*interpreter.examples, *examples)}
    everyday = everyday_examples(affordances)
    if continued := was_continued(model):
        few = sample(examples, continuation.validation)
        examples = with_each_task(few, examples, CHECKED_TASKS, CHECKED_PER_TASK)
    examples += [example for example in everyday if normalise(example.instruction) not in taken]
    save_examples(out / "validation.jsonl", examples)
    if continued and interpreter.pooling == fitted_with:  # Its parent's weights still fit.
        write_json(out / "weights.json", asdict(interpreter.calibration))
        return job.finish({})

    some = sorted(examples + views, key=lambda example: stable_hash(example.instruction))[:MOST]
    evidence = list(job.each("example", interpreter.evidence(some), len(some)))
    calibration = Calibration.fit(evidence, [example.goal for example in some], pools.score_only)
    write_json(out / "weights.json", asdict(calibration))
    bests = [calibration.ranked(pool)[0] for pool in evidence]
    rights = [is_exact(best.goal, example.goal) for best, example in zip(bests, some, strict=True)]
    job.finish({"validation_exact": 100 * fmean(rights)} if some else {})
