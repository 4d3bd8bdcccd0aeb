"""What the later stages need to know about a model that was continued from a champion."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from embodiflow.goals.schema import Example
from embodiflow.learning.job import stable_hash
from embodiflow.learning.manifest import read_manifest

LESSONS = "lessons"  # In the manifest: the hashes of all that was taught by continuing.


def lesson_id(example: Example) -> int:
    return stable_hash(example.instruction, example.objects, str(example.goal))


def was_continued(model: Path) -> bool:
    return LESSONS in read_manifest(model)


def sample(examples: Sequence[Example], size: int) -> list[Example]:
    """Chosen by a hash, so that one version after another is measured on nearly the same ones."""
    chosen = set(sorted(examples, key=lambda example: stable_hash(example.instruction))[:size])
    return [example for example in examples if example in chosen]


def with_each_task(
    some: Sequence[Example], examples: Sequence[Example], tasks: int, each: int
) -> list[Example]:
    """A sample, filled up until it has a few examples of each of the commonest tasks."""
    chosen, shown = set(some), Counter(example.task for example in some)
    common = dict(Counter(example.task for example in examples).most_common(tasks))
    for example in examples:
        if example not in chosen and example.task in common and shown[example.task] < each:
            shown[example.task] += 1
            chosen.add(example)
    return [example for example in examples if example in chosen]
