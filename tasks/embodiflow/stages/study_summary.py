from collections import defaultdict
from pathlib import Path
from statistics import fmean

from embodiflow.files import read_json, write_json
from embodiflow.goals.responses import as_responses
from embodiflow.goals.schema import KINDS, Example, Goal, load_examples
from embodiflow.goals.scoring import compare, f1_measure
from embodiflow.learning.measures import paired_interval, with_interval

Answers = dict[str, dict[str, str]]  # By method, then by example.


def run(eai: Path, answers: Path, out: Path, exports: Path) -> None:
    """Pool each backbone's folds, score each method, and export its answers in EAI's layout."""
    examples = {example.id: example for example in load_examples(eai)}
    pooled: defaultdict[str, Answers] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(answers.glob("*.json")):
        _, size, setting, _ = path.stem.split("-")
        for method, goals in read_json(path).items():
            pooled[f"{size}-{setting}"][method].update(goals)
    write_json(out, {group: _scores(methods, examples) for group, methods in pooled.items()})
    for group, methods in pooled.items():
        for method, goals in methods.items():
            name = "-".join([group, *method.replace(",", "").replace("'", "").split()])
            rows = as_responses(
                [examples[id] for id in goals], list(map(Goal.parse, goals.values()))
            )
            write_json(exports / "virtualhome/goal_interpretation" / f"{name}_outputs.json", rows)


def _scores(methods: Answers, examples: dict[str, Example]) -> dict[str, dict[str, object]]:
    found = {
        method: [compare(Goal.parse(goals[id]), examples[id].goal) for id in sorted(goals)]
        for method, goals in methods.items()
    }
    greedy, rows = f1_measure(found["sft greedy"]), {}
    for method, differences in found.items():
        measure = f1_measure(differences)
        row: dict[str, object] = {f"{k}_f1": f1_measure(differences, k).value for k in KINDS}
        row["all_f1"], *row["interval"] = with_interval(measure)
        row["over_greedy"] = paired_interval(measure, greedy, 0.95)
        if method in ("sft greedy", "sft voting", "sft ranked", "core"):
            pairs = zip(differences, found[f"{method.split()[0]} pool's best"], strict=True)
            row["hit_rate"] = 100 * fmean(chosen.f1() >= best.f1() for chosen, best in pairs)
        rows[method] = row | {"examples": len(differences)}
    return rows
