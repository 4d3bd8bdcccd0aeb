"""One split for goals and encoder, in which an example's place never depends on the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.schema import Example
from embodiflow.learning.job import stable_hash
from embodiflow.learning.splits import SPLITS, split_of

CHECKED_PER_TASK, CHECKED_TASKS = 5, 100
PIN = "pin:"  # How a pinned example's id starts in the split's files.


def normalise(text: str) -> str:
    """Drop what does not make two instructions different: case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]", unicodedata.normalize("NFKC", text).casefold()))


def split_examples(examples: Iterable[Example], config: SplitConfig) -> dict[str, list[Example]]:
    parts: dict[str, list[Example]] = {name: [] for name in SPLITS}
    for example in examples:
        key = example.task if config.by == "family" else example.instruction
        parts[split_of(normalise(key), config.validation, config.test)].append(example)
    # Split by family, one wording can land on both sides. The held-out side keeps it.
    held_out = {normalise(e.instruction) for e in parts["validation"] + parts["test"]}
    parts["train"] = [e for e in parts["train"] if normalise(e.instruction) not in held_out]
    return parts


def checks(parts: Mapping[str, Sequence[Example]]) -> list[Example]:
    """The pinned examples, and training examples of the tasks that validation has too few of.

    With them the gate can see that a task was forgotten. They never count in a version's favour.
    """
    shown, chosen = Counter(example.task for example in parts["validation"]), []
    tasks = dict(Counter(example.task for example in parts["train"]).most_common(CHECKED_TASKS))
    for example in sorted(parts["train"], key=lambda each: stable_hash(each.instruction)):
        wanted = example.task in tasks and shown[example.task] < CHECKED_PER_TASK
        if example.pinned or (example.goal and wanted):
            shown[example.task] += 1
            chosen.append(example)
    return chosen


def is_pinned(example: Example) -> bool:
    """Whether every champion has to get it right, also for an example from the split's files."""
    return example.pinned or example.id.startswith(PIN)


def for_models(example: Example) -> Example:
    """An example as the split's files hold it, with only the fields that every version can read."""
    id = PIN + example.id if example.pinned else example.id
    return replace(example, id=id, columns=(), pinned=False, split="")
