"""One split for goals and encoder, in which an example's place never depends on the others."""

import re
import unicodedata
from collections.abc import Iterable

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.schema import Example
from embodiflow.learning.splits import SPLITS, split_of


def normalise(text: str) -> str:
    """Drop what does not make two instructions different: case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]", unicodedata.normalize("NFKC", text).casefold()))


def split_examples(examples: Iterable[Example], config: SplitConfig) -> dict[str, list[Example]]:
    parts: dict[str, list[Example]] = {name: [] for name in SPLITS}
    for example in examples:
        key = example.family if config.by == "family" and example.family else example.instruction
        parts[split_of(normalise(key), config.validation, config.test)].append(example)
    # Split by family, one wording can land on both sides. The held-out side keeps it.
    held_out = {normalise(e.instruction) for e in parts["validation"] + parts["test"]}
    parts["train"] = [e for e in parts["train"] if normalise(e.instruction) not in held_out]
    return parts
