"""One split for goals and encoder, in which an example's place never depends on the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.schema import Example
from embodiflow.learning.job import stable_hash
from embodiflow.learning.splits import SPLITS, split_of

CHECKED_PER_TASK, CHECKED_TASKS = 5, 100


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
    """Training examples of the commonest tasks, as far as validation has too few of each.

    With them the gate can see that a task was forgotten. They never count in a version's favour.
    """
    shown, chosen = Counter(example.task for example in parts["validation"]), []
    tasks = dict(Counter(example.task for example in parts["train"]).most_common(CHECKED_TASKS))
    for example in sorted(parts["train"], key=lambda each: stable_hash(each.instruction)):
        if example.goal and example.task in tasks and shown[example.task] < CHECKED_PER_TASK:
            shown[example.task] += 1
            chosen.append(example)
    return chosen
