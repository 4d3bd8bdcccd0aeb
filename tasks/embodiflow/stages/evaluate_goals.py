from pathlib import Path
from statistics import fmean

from embodiflow.goals.baselines import lookup
from embodiflow.goals.interpreter import GoalInterpreter
from embodiflow.goals.responses import export_responses
from embodiflow.goals.schema import load_examples
from embodiflow.goals.scoring import best_candidate, compare, f1_scores
from embodiflow.learning.job import Job


def run(job: Job, model: Path, data: Path) -> None:
    """Score the interpreter on the test split, beside a lookup table and its own pools."""
    interpreter, examples = GoalInterpreter.load(model), load_examples(data / "test.jsonl")
    references = [example.goal for example in examples]
    pools = list(job.each("example", interpreter.pools(examples), len(examples)))
    chosen = interpreter.choose(examples, pools)
    best = list(map(best_candidate, pools, references))
    others = {
        "greedy": [pool[0] for pool in pools],
        "pool_best": best,
        "lookup": lookup(load_examples(data / "train.jsonl"), examples),
    }
    metrics = f1_scores(chosen, references)
    metrics |= {
        f"{name}_f1": f1_scores(goals, references)["all_f1"] for name, goals in others.items()
    }
    triples = zip(chosen, best, references, strict=True)
    metrics["hit_rate"] = 100 * fmean(
        compare(c, r).f1() >= compare(b, r).f1() for c, b, r in triples
    )
    job.finish({f"test_{name}": value for name, value in metrics.items()})
    if job.report:
        export_responses(job.report / "embodiflow_outputs.json", examples, chosen)
