"""Cross-validation folds over EAI, for the study of the goal interpreter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from embodiflow.files import read_json, write_json
from embodiflow.goals.data.split import normalise
from embodiflow.goals.schema import Answer, Candidate, Example, Goal
from embodiflow.learning.job import stable_hash

FOLDS, SETTINGS = 5, ("seen", "unseen")
VIEWS = ("interpreter", "interpreter, whole scene")  # The methods whose pools are saved.


def fold_of(
    examples: Sequence[Example], setting: str, fold: int
) -> tuple[list[Example], list[Example]]:
    """Training and test examples. `seen` deals each family out; `unseen` holds whole ones out."""
    folds: dict[str, int] = {}
    if setting == "seen":
        for example in sorted(examples, key=lambda e: (e.task, stable_hash(e.instruction))):
            folds.setdefault(normalise(example.instruction), len(folds) % FOLDS)
        test = [e for e in examples if folds[normalise(e.instruction)] == fold]
    else:
        sizes = [0] * FOLDS
        for task, size in Counter(sorted(e.task for e in examples)).most_common():
            folds[task] = sizes.index(min(sizes))
            sizes[folds[task]] += size
        test = [e for e in examples if folds[e.task] == fold]
    held_out = {normalise(example.instruction) for example in test}
    return [e for e in examples if normalise(e.instruction) not in held_out], test


def save_answers(path: Path, test: Sequence[Example], answers: Mapping[str, list[Goal]]) -> None:
    """By method, then by the example's id."""
    ids = [example.id for example in test]
    write_json(path, {m: dict(zip(ids, map(str, g), strict=True)) for m, g in answers.items()})


def save_pools(path: Path, test: Sequence[Example], answers: Mapping[str, list[Answer]]) -> None:
    """Likewise: whether each answer was declined, and its candidates with their confidences."""
    saved = {
        method: {
            example.id: [answer.unsure, [(str(g), round(p, 4)) for g, p in answer.candidates]]
            for example, answer in zip(test, given, strict=True)
        }
        for method, given in answers.items()
    }
    write_json(path, saved, indent=None)


def load_pools(folder: Path, setting: str, method: str) -> dict[str, Answer]:
    """One method's answers from a setting's folds, by the example's id."""
    return {
        id: Answer([Candidate(Goal.parse(goal), chance) for goal, chance in ranked], unsure)
        for path in sorted(folder.glob(f"{setting}-*.json"))
        for id, (unsure, ranked) in read_json(path)[method].items()
    }
