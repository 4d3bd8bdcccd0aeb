import math
from collections import Counter, defaultdict
from pathlib import Path

from embodiflow.files import read_json, write_json
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.metrics import compare
from embodiflow.goals.schema import Answer, Candidate, Goal
from embodiflow.household.robot import CONFIDENT, Outcome
from embodiflow.studies.household.trials import Trial, summary

# How confident an alternative has to be, to take the place of a goal that has no plan.
POLICIES = {"best goal only": math.inf, "confident alternatives": CONFIDENT, "any alternative": 0}


def run(fetch: FetchConfig, wheel: Path, eai: Path, answers: Path, out: Path) -> None:
    """Task success from an interpreter's out-of-fold answers, and where the failures come from.

    `answers` maps a task's id to its ranked `[goal, probability]` pairs, or to `[]` if declined.
    """
    ranked = read_json(answers)
    causes: defaultdict[str, list[str]] = defaultdict(list)
    for trial in Trial.all(fetch, wheel, eai):
        if trial.example.id not in ranked:
            continue
        candidates = [Candidate(Goal.parse(goal), p) for goal, p in ranked[trial.example.id]]
        answer = Answer(candidates, unsure=not candidates)
        for setting, robot in trial.robots.items():
            outcome = None
            for policy, confident in POLICIES.items():
                if not (outcome and outcome.success):
                    outcome = robot.obey(answer, confident)
                causes[f"{setting}, {policy}"].append(_cause(trial, outcome))
    rows = {
        row: summary([not cause for cause in found]) | {"failures": Counter(filter(None, found))}
        for row, found in causes.items()
    }
    write_json(out, rows)


def _cause(trial: Trial, outcome: Outcome) -> str:
    """The first thing that went wrong. Empty if the task was done."""
    if trial.passes(outcome):
        return ""
    if compare(outcome.goal, trial.example.goal).f1() < 1:
        return "goal"
    return "binding" if trial.passes(trial.ideal) else "plan"
