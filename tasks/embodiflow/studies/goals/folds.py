"""Cross-validation folds over EAI, for the study of the goal interpreter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.data.split import normalise
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.job import stable_hash

FOLDS = 5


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
