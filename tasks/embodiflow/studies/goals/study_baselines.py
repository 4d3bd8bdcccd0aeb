from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.baselines import logistic_regression, nearest_neighbour
from embodiflow.goals.data.split import normalise
from embodiflow.goals.data.user_files import read_examples
from embodiflow.goals.metrics import best_candidate, is_exact
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.measures import Measure, with_interval
from embodiflow.studies.goals.tuned import highest


def run(sft: Path, model: Path, test: Path, out: Path) -> None:
    """Exact match on a labelled file: baselines, each step of the method, and what is answered."""
    examples, interpreter = read_examples(test), GoalInterpreter.load(model)
    before = GoalInterpreter.load(sft)
    before.pooling = interpreter.pooling
    goals = {
        "nearest neighbour": nearest_neighbour(interpreter.examples, examples),
        "logistic regression": logistic_regression(interpreter.examples, examples),
    }
    for name, each in (("sft", before), ("core", interpreter)):
        pools = list(each.pools(examples))
        goals[f"{name} greedy"] = [pool[0] for pool in pools]
        goals[f"{name} ranked"] = highest(each, pools, list(map(each.question, examples, pools)))
    answers = interpreter.rank(examples, pools)
    ranked = [[goal for goal, _ in answer.candidates] for answer in answers]
    goals["interpreter"] = [pool[0] for pool in ranked]
    goals["best in the pool"] = list(map(best_candidate, ranked, (e.goal for e in examples)))

    trained = {normalise(example.instruction) for example in interpreter.examples}
    new = [normalise(example.instruction) not in trained for example in examples]
    rights = {name: _rights(found, examples) for name, found in goals.items()}
    given = [right for right, a in zip(rights["interpreter"], answers, strict=True) if not a.unsure]
    scores = {
        name: {
            "exact": [round(value, 1) for value in with_interval(Measure.share(found))],
            "on new wordings": _share([r for r, is_new in zip(found, new, strict=True) if is_new]),
        }
        for name, found in rights.items()
    }
    answered = {"answered": _share([not a.unsure for a in answers]), "rightly": _share(given)}
    write_json(out, {"examples": len(examples), "new wordings": sum(new), **scores, **answered})


def _rights(goals: list[Goal], examples: list[Example]) -> list[bool]:
    return [is_exact(goal, example.goal) for goal, example in zip(goals, examples, strict=True)]


def _share(found: list[bool]) -> float | None:
    return round(Measure.share(found).value, 1) if found else None
