"""One split for goals and encoder. A hash places each example, unless the user has placed it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from embodiflow.goals.config import SplitConfig
from embodiflow.goals.schema import ACTOR, SCENE_COLUMN, Example, Goal
from embodiflow.learning.job import stable_hash
from embodiflow.learning.splits import SPLITS, split_of

CHECKED_PER_TASK, CHECKED_TASKS = 5, 100
OWN, PIN = "own:", "pin:"  # How the ids of the user's examples start in the split's files.
EVERYDAY = "everyday "  # How the families of the validation examples that we supply start.

# Where a wording goes that is wanted in several places, as (split, whether the user chose it).
PRECEDENCE = (
    *((split, True) for split in ("train", "test", "validation")),
    *((split, False) for split in ("test", "validation", "train")),
)

# What is no letter or digit, unless it is part of a number, as in 1.5 or -5.
_OUTSIDE_WORDS = re.compile(r"[\W_](?!(?<=\d[-.,:/ ])\d|(?<=(?<!\w)[-.])\d)")

Identity = tuple[str, tuple[str, ...]]


def normalise(text: str) -> str:
    """Only the letters and digits. Instructions that share them are never on both sides."""
    return "".join(re.findall(r"[^\W_]", unicodedata.normalize("NFKC", text).casefold()))


def wording(text: str) -> str:
    """Without case, spacing and punctuation, but with vowel marks, symbols and numbers' signs."""

    def kept(other: re.Match[str]) -> str:
        return other[0] if unicodedata.category(other[0])[0] in "MS" else ""

    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _OUTSIDE_WORDS.sub(kept, folded)


def identity(example: Example) -> Identity:
    """An instruction in a scene has one goal. The robot is in a scene, listed or not."""
    return wording(example.instruction), tuple(name for name in example.objects if name != ACTOR)


def combined(benchmark: Sequence[Example], own: Sequence[Example]) -> list[Example]:
    """The benchmark's examples that the user's do not replace, and then the user's."""
    goals = goals_by_identity(benchmark)
    identities = list(map(identity, own))
    replaced = goals.keys() & identities
    return [example for example in benchmark if identity(example) not in replaced] + [
        replace(example, corrected=True) if goals.get(key, set()) - {example.goal} else example
        for key, example in zip(identities, own, strict=True)
    ]


def goals_by_identity(examples: Iterable[Example]) -> dict[Identity, set[Goal]]:
    goals: dict[Identity, set[Goal]] = {}
    for example in examples:
        goals.setdefault(identity(example), set()).add(example.goal)
    return goals


def placed(examples: Sequence[Example], config: SplitConfig) -> list[str]:
    """Each example's split. Those that share a wording, or by family a task, stay together.

    By family, one wording can belong to tasks in two splits. Only one keeps it, and the examples
    of the other are in no split: "".
    """
    words = [normalise(example.instruction) for example in examples]
    groups = [normalise(example.task) for example in examples] if config.by == "family" else words
    hashed = {group: split_of(group, config.validation, config.test) for group in set(groups)}
    chosen = ["train" if e.corrected else e.split or "train" * e.pinned for e in examples]
    wishes = [(split or hashed[g], bool(split)) for split, g in zip(chosen, groups, strict=True)]
    splits = _agreed(groups, wishes)
    claims = [(split, wish == (split, True)) for split, wish in zip(splits, wishes, strict=True)]
    homes = _agreed(words, claims)
    return [split if split == home else "" for split, home in zip(splits, homes, strict=True)]


def _agreed(keys: Sequence[str], wishes: Sequence[tuple[str, bool]]) -> list[str]:
    """For each key, the split of the strongest wish that has that key."""
    ranks: dict[str, int] = {}
    for key, rank in zip(keys, map(PRECEDENCE.index, wishes), strict=True):
        ranks[key] = min(rank, ranks.get(key, rank))
    return [PRECEDENCE[ranks[key]][0] for key in keys]


def split_examples(examples: Sequence[Example], config: SplitConfig) -> dict[str, list[Example]]:
    pairs = list(zip(examples, placed(examples, config), strict=True))
    return {name: [example for example, split in pairs if split == name] for name in SPLITS}


def checks(parts: Mapping[str, Sequence[Example]]) -> list[Example]:
    """Training examples of the commonest tasks, as far as validation has too few of each.

    With them the gate can see that a task was forgotten. They never count in a version's favour.
    """
    shown, chosen = Counter(example.task for example in parts["validation"]), []
    tasks = dict(Counter(example.task for example in parts["train"]).most_common(CHECKED_TASKS))
    for example in sorted(parts["train"], key=lambda each: stable_hash(each.instruction)):
        wanted = example.task in tasks and shown[example.task] < CHECKED_PER_TASK
        if wanted and not is_pinned(example):
            shown[example.task] += 1
            chosen.append(example)
    return chosen


def is_pinned(example: Example) -> bool:
    """Whether every champion has to get it right, also for an example from the split's files."""
    return example.pinned or example.id.startswith(PIN)


def labelled(examples: Iterable[Example]) -> list[Example]:
    """Without the benchmark's empty goals, which are gaps. A user's means "do nothing"."""
    return [e for e in examples if e.goal or not e.id or e.id.startswith((OWN, PIN))]


def marked(own: Example) -> Example:
    """One of the user's examples, with an id that cannot be taken for one of the benchmark's."""
    return replace(own, id=PIN + own.id if own.pinned else own.id and OWN + own.id)


def for_models(example: Example, measured: bool = False) -> Example:
    """An example as the split's files hold it. Its scene counts only where it is `measured`."""
    scene = example.column(SCENE_COLUMN) if measured else ""
    columns = ((SCENE_COLUMN, scene),) if scene else ()
    return replace(example, columns=columns, pinned=False, split="")
