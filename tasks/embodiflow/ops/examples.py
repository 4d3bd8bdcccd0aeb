"""A workspace's own examples."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.config import SplitConfig
from embodiflow.goals.data.cells import as_split
from embodiflow.goals.data.changes import Change, contradictions, matching, merged
from embodiflow.goals.data.split import combined, placed
from embodiflow.goals.data.user_files import checked, read_placed, read_references, read_stored
from embodiflow.goals.schema import Example, load_examples, save_examples
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.workspace import EXAMPLES
from embodiflow.params.files import read_section

BENCHMARK = "build/eai.jsonl"
NEAR = 0.95  # The cosine above which two instructions say the same.
EMBEDDED = 10_000  # How many examples are searched for paraphrases.
BLOCK = 500


class Removal(NamedTuple):
    removed: list[Example]
    not_found: list[str]  # The places of the rows that match no example.


def read_file(path: Path) -> dict[str, Example]:
    """A file's examples by their place in it, such as "line 3"."""
    if not (examples := read_placed(path)):
        raise EmbodiflowError(f"{path} holds no examples")
    return examples


def check_examples(path: Path) -> list[Example]:
    """Read a file of examples as `add_examples` would, and change nothing."""
    return list(read_file(path).values())


def add_examples(
    path: Path, workspace: Workspace | None = None, split: str = "", pin: bool = False
) -> list[Example]:
    """Add or correct a file's examples, all or none, and return those that changed anything."""
    changes = add(check_examples(path), workspace, split, pin)
    return [change.example for change in changes if change.kind != "unchanged"]


def add(
    examples: Sequence[Example],
    workspace: Workspace | None = None,
    split: str = "",
    pin: bool = False,
    dry_run: bool = False,
) -> list[Change]:
    """Add or correct examples, all or none. `split` is for those that have none of their own.

    Each change's example names the split that it went to.
    """
    workspace, split = workspace or Workspace.find(), as_split(split)
    offered = list(map(checked, examples))
    if split or pin:
        offered = [replace(e, split=e.split or split, pinned=e.pinned or pin) for e in offered]
    with workspace.lock("workspace"):
        stored, changes = merged(stored_examples(workspace), offered, _benchmark(workspace))
        shown = dict(zip(stored, _with_splits(stored, workspace), strict=True))
        if not dry_run and any(change.kind != "unchanged" for change in changes):
            _store(stored, workspace)
    return [change._replace(example=shown[change.example]) for change in changes]


def list_examples(workspace: Workspace | None = None) -> list[Example]:
    """The workspace's own examples, each with the split that it is in."""
    workspace = workspace or Workspace.find()
    return _with_splits(stored_examples(workspace), workspace)


def remove_examples(path: Path, workspace: Workspace | None = None) -> list[Example]:
    """Take out the examples that a file names, by instruction and scene or by id."""
    return remove(read_references(path), workspace).removed


def remove(references: Mapping[str, Example | str], workspace: Workspace | None = None) -> Removal:
    """Take out examples, given as themselves or by id. The keys stand for them in messages."""
    workspace = workspace or Workspace.find()
    with workspace.lock("workspace"):
        stored = stored_examples(workspace)
        found, shown = matching(stored, references), _with_splits(stored, workspace)
        if gone := {index for indices in found.values() for index in indices}:
            _store([each for index, each in enumerate(stored) if index not in gone], workspace)
    not_found = [where for where, indices in found.items() if not indices]
    return Removal([shown[index] for index in sorted(gone)], not_found)


def conflicts(
    examples: Sequence[Example], workspace: Workspace | None = None
) -> list[tuple[Example, Example]]:
    """Pairs with one scene and nearly one instruction, but different goals.

    The champion encoder finds paraphrases. Without one, only the same words are found.
    """
    goals = Counter(scene for scene, _ in {(e.objects, e.goal) for e in examples})
    if not (examples := [example for example in examples if goals[example.objects] > 1]):
        return []
    twins = {later: earlier for earlier, later in contradictions(dict(enumerate(examples)))}
    with suppress(EmbodiflowError):
        twins = dict(_paraphrases(examples[:EMBEDDED], workspace)) | twins
    return [(examples[earlier], examples[later]) for later, earlier in sorted(twins.items())]


def _paraphrases(
    examples: Sequence[Example], workspace: Workspace | None
) -> Iterator[tuple[int, int]]:
    """The index of each example that has one, and of its first paraphrase with another goal."""
    import numpy as np

    from embodiflow.encoder.evaluation import unit
    from embodiflow.ops import inference

    vectors = unit(inference.embed([e.instruction for e in examples], workspace=workspace))
    _, goals = np.unique([str(example.goal) for example in examples], return_inverse=True)
    scenes: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        scenes[example.objects].append(index)
    for scene in map(np.array, scenes.values()):
        for block in np.split(scene, range(BLOCK, len(scene), BLOCK)):
            near = vectors[block] @ vectors[scene].T > NEAR
            near &= (goals[block, None] != goals[scene]) & (block[:, None] > scene)
            found = near.any(1)
            yield from zip(
                block[found].tolist(), scene[near.argmax(1)[found]].tolist(), strict=True
            )


def stored_examples(workspace: Workspace) -> list[Example]:
    """The workspace's own examples as they were added."""
    if not (path := workspace.root / EXAMPLES).exists():
        raise EmbodiflowError(
            f"{path} is gone. Get it back from git or from `embodiflow restore NAME DIR`, or "
            "create it empty to start afresh."
        )
    return read_stored(path)


def _store(examples: Sequence[Example], workspace: Workspace) -> None:
    target = workspace.root / EXAMPLES
    partial = target.with_name(".examples.new")
    try:
        save_examples(partial, examples)
        with partial.open("ab") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _benchmark(workspace: Workspace) -> list[Example]:
    """EAI's examples, once a run has fetched them. The split stage always has them."""
    path = workspace.root / BENCHMARK
    return load_examples(path) if path.exists() else []


def _with_splits(own: Sequence[Example], workspace: Workspace) -> list[Example]:
    everything = combined(_benchmark(workspace), own)
    splits = placed(everything, read_section(SplitConfig, "split", workspace.root))
    pairs = list(zip(everything, splits, strict=True))[len(everything) - len(own) :]
    return [replace(example, split=split) for example, split in pairs]
