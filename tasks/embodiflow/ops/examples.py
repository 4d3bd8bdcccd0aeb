"""A workspace's own examples."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.split import normalise
from embodiflow.goals.data.user_files import read_examples
from embodiflow.goals.schema import Example, save_examples
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.workspace import EXAMPLES

NEAR = 0.95  # The cosine above which two instructions say the same.
COMPARED = 5000  # How many earlier examples of the same scene each one is compared with.


def check_examples(path: Path) -> list[Example]:
    """Read a file of examples as `add_examples` would, and change nothing."""
    if not (examples := read_examples(path)):
        raise EmbodiflowError(f"{path} holds no examples")
    return examples


def conflicts(
    examples: Sequence[Example], workspace: Workspace | None = None
) -> list[tuple[Example, Example]]:
    """Pairs with one scene and nearly one instruction, but different goals.

    The champion encoder finds paraphrases. Without one, only the same words are found.
    """
    import numpy as np

    from embodiflow.encoder.evaluation import unit
    from embodiflow.ops import inference

    goals = Counter(scene for scene, _ in {(e.objects, e.goal) for e in examples})
    if not (examples := [example for example in examples if goals[example.objects] > 1]):
        return []
    texts, near = [example.instruction for example in examples], None
    with suppress(EmbodiflowError):
        near = unit(inference.embed(texts, workspace=workspace))
    scenes: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    found = []
    first_with: dict[tuple[object, ...], int] = {}
    for index, example in enumerate(examples):
        earlier = scenes[example.objects]
        twins = [first_with.setdefault((normalise(example.instruction), example.objects), index)]
        if near is not None:
            recent = np.array(earlier[-COMPARED:], int)
            twins += recent[near[recent] @ near[index] > NEAR].tolist()
        found += [(examples[t], example) for t in twins if examples[t].goal != example.goal][:1]
        earlier.append(index)
    return found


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
