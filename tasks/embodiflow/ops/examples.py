"""A workspace's own examples."""

from dataclasses import replace
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.reading import read_examples
from embodiflow.goals.schema import Example, save_examples
from embodiflow.goals.split import normalise
from embodiflow.ops.workspace import EXAMPLES, Workspace


def check_examples(path: Path) -> list[Example]:
    """Read a file of examples as `add_examples` would, and change nothing."""
    if not (examples := read_examples(path)):
        raise EmbodiflowError(f"{path} holds no examples")
    return examples


def add_examples(path: Path, workspace: Workspace | None = None) -> list[Example]:
    """Add the examples that the workspace lacks, all or none, and return them."""
    workspace = workspace or Workspace.find()
    offered, target = check_examples(path), workspace.root / EXAMPLES
    with workspace.lock("workspace"):
        old = read_examples(target)
        known, new = set(map(_identity, old)), []
        for example in offered:
            if (identity := _identity(example)) not in known:
                known.add(identity)
                new.append(replace(example, id=""))  # An id could clash with one of EAI's.
        if new:
            save_examples(partial := target.with_name(".examples.new"), old + new)
            partial.replace(target)
    return new


def _identity(example: Example) -> object:
    return normalise(example.instruction), example.objects, example.goal
