from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from embodiflow.files import read_json, write_json
from embodiflow.goals.data.responses import as_responses
from embodiflow.goals.metrics import Difference, best_candidate, compare, f1_measure, is_exact
from embodiflow.goals.schema import ATOM_KINDS, Answer, Example, Goal, load_examples
from embodiflow.learning.measures import Measure, paired_interval, with_interval
from embodiflow.studies.goals.folds import SETTINGS, VIEWS, load_pools

Answers = dict[str, dict[str, Goal]]  # By method, then by example.
RIVALS = {"over_greedy": "sft greedy", "over_core": "core ranked", "over_lookup": "lookup"}


def run(eai: Path, answers: Path, pools: Path, out: Path, exports: Path) -> None:
    """Pool each backbone's folds, score each method, and export its answers in EAI's layout."""
    examples = {example.id: example for example in load_examples(eai)}
    pooled: defaultdict[str, Answers] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(answers.glob("*.json")):
        _, size, setting, _ = path.stem.split("-")
        for method, goals in read_json(path).items():
            pooled[f"{size}-{setting}"][method] |= {id: Goal.parse(g) for id, g in goals.items()}
    for setting, view in product(SETTINGS, VIEWS):
        if given := load_pools(pools, setting, view):
            pooled[f"small-{setting}"] |= _choices(view, given, examples)
    write_json(out, {group: _scores(methods, examples) for group, methods in pooled.items()})
    for group, methods in pooled.items():
        for method, goals in methods.items():
            name = "-".join([group, *method.replace(",", "").split()])
            rows = as_responses([examples[id] for id in goals], list(goals.values()))
            write_json(exports / "virtualhome/goal_interpretation" / f"{name}_outputs.json", rows)


def _choices(view: str, given: dict[str, Answer], examples: dict[str, Example]) -> Answers:
    """What the interpreter answered, what it ranked first, and the best that it could have."""
    ranked = {id: [goal for goal, _ in answer.candidates] for id, answer in given.items()}
    return {
        view: {id: answer.goal for id, answer in given.items()},
        f"{view}, never unsure": {id: goals[0] for id, goals in ranked.items()},
        f"{view} best": {id: best_candidate(g, examples[id].goal) for id, g in ranked.items()},
    }


def _scores(methods: Answers, examples: dict[str, Example]) -> dict[str, dict[str, object]]:
    compared = {
        method: {id: compare(goal, examples[id].goal) for id, goal in goals.items()}
        for method, goals in methods.items()
    }

    def differences(method: str, ids: list[str]) -> list[Difference]:
        return [compared[method][id] for id in ids]

    def by_family(method: str, ids: list[str]) -> Measure:
        return f1_measure(differences(method, ids)).grouped(examples[id].task for id in ids)

    rows = {}
    for method, goals in methods.items():
        found = differences(method, ids := sorted(goals))
        measure = by_family(method, ids)
        row: dict[str, Any] = {f"{kind}_f1": f1_measure(found, kind).value for kind in ATOM_KINDS}
        row["all_f1"], *row["interval"] = with_interval(measure)
        exact = {id: is_exact(goals[id], examples[id].goal) for id in ids}
        row["exact"] = Measure.share(exact.values()).value
        row["wrong_goal"] = Measure.share(bool(goals[id]) and not exact[id] for id in ids).value
        for key, other in RIVALS.items():
            if methods.get(other, {}).keys() >= goals.keys():  # Or else it has run on fewer folds.
                rival = by_family(other, ids)
                row[key] = [measure.value - rival.value, *paired_interval(measure, rival, 0.95)]
        if "," not in method and (best := f"{method.split()[0]} best") in methods:
            pairs = zip(found, differences(best, ids), strict=True)
            row["hit_rate"] = Measure.share(chosen.f1() >= top.f1() for chosen, top in pairs).value
        rows[method] = {k: np.round(v, 2).tolist() for k, v in row.items()} | {"examples": len(ids)}
    return rows
