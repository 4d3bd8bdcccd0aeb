import math
from collections import Counter, defaultdict
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.metrics import compare
from embodiflow.goals.schema import Example
from embodiflow.household.robot import CONFIDENT, Outcome
from embodiflow.studies.goals.folds import SETTINGS, VIEWS, load_pools
from embodiflow.studies.household.trials import HELP, Trial, summary

# How confident an alternative has to be, to take the place of a goal that has no plan.
POLICIES = {"best goal only": math.inf, "confident alternatives": CONFIDENT, "any alternative": 0}


def run(fetch: FetchConfig, wheel: Path, eai: Path, pools: Path, out: Path) -> None:
    """Task success from the goal study's out-of-fold answers, and where the failures come from."""
    answers = {
        (setting, help): load_pools(pools, setting, method)
        for setting in SETTINGS
        for help, method in zip(HELP, VIEWS, strict=True)
    }
    causes: defaultdict[str, list[tuple[Example, str]]] = defaultdict(list)
    for trial in Trial.all(fetch, wheel, eai):
        for (setting, help), given in answers.items():
            if not (answer := given.get(trial.example.id)):
                continue
            outcome = None
            for policy, confident in POLICIES.items():
                if not (outcome and outcome.success):
                    outcome = trial.robots[help].obey(answer, confident)
                row = f"{setting}, {help}, {policy}"
                causes[row].append((trial.example, _cause(trial, outcome)))
    write_json(out, {row: _scores(found) for row, found in causes.items()})


def _scores(causes: list[tuple[Example, str]]) -> dict[str, object]:
    failures = Counter(cause for _, cause in causes if cause)
    return summary([(example, not cause) for example, cause in causes]) | {"failures": failures}


def _cause(trial: Trial, outcome: Outcome) -> str:
    """The first thing that went wrong. Empty if the task was done."""
    if trial.passes(outcome):
        return ""
    if compare(outcome.goal, trial.example.goal).f1() < 1:
        return "goal"
    return "binding" if trial.passes(trial.ideal) else "plan"
