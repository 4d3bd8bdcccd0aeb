from pathlib import Path
from statistics import fmean

from embodiflow.goals.baselines import lookup
from embodiflow.goals.config import ContinuationConfig
from embodiflow.goals.data.responses import as_responses
from embodiflow.goals.metrics import best_candidate, compare, f1_measure, f1_scores
from embodiflow.goals.model.continued import sample, was_continued
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.learning.measures import with_interval


def run(job: Job, continuation: ContinuationConfig, model: Path, data: Path) -> None:
    """Score the interpreter on the test split, beside a lookup table and its own pools."""
    if not (examples := load_examples(data / "test.jsonl")):
        return job.finish({"test_examples": 0})
    if was_continued(model):
        examples = sample(examples, continuation.test)
    interpreter = GoalInterpreter.load(model)
    references = [example.goal for example in examples]
    pools = list(job.each("example", interpreter.pools(examples), len(examples)))
    ordered = interpreter.rank(examples, pools)
    candidates = ([candidate.goal for candidate in answer.candidates] for answer in ordered)
    answers = {
        "ranked": [answer.goal for answer in ordered],
        "greedy": [pool[0] for pool in pools],
        "pool_best": list(map(best_candidate, candidates, references)),
        "lookup": lookup(load_examples(data / "train.jsonl"), examples),
    }
    differences = {name: list(map(compare, goals, references)) for name, goals in answers.items()}
    measures = {name: f1_measure(found) for name, found in differences.items()}
    ranked, best = differences["ranked"], differences["pool_best"]

    metrics = f1_scores(answers["ranked"], references)
    metrics |= {f"{name}_f1": each.value for name, each in measures.items() if name != "ranked"}
    metrics["hit_rate"] = 100 * fmean(r.f1() >= b.f1() for r, b in zip(ranked, best, strict=True))
    metrics["declined"] = 100 * fmean(answer.unsure for answer in ordered)
    metrics["examples"] = len(examples)
    job.finish({f"test_{name}": value for name, value in metrics.items()})
    job.attach("intervals.json", {name: with_interval(each) for name, each in measures.items()})
    job.attach("embodiflow_outputs.json", as_responses(examples, answers["ranked"]))
    errors = [
        {
            "instruction": example.instruction,
            "wrong": str(found.wrong or ""),
            "missed": str(found.missed or ""),
        }
        for example, found in sorted(zip(examples, ranked, strict=True), key=lambda p: p[1].f1())
        if found.f1() < 1
    ]
    job.attach("errors.json", errors)
