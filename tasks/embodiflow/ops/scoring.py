"""Scoring anyone's answers to the whole EAI benchmark."""

from dataclasses import dataclass, replace
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data import eai
from embodiflow.goals.data.responses import read_responses
from embodiflow.goals.metrics import Difference, compare, f1_scores
from embodiflow.goals.schema import Goal
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.templates.files import TEMPLATE
from embodiflow.params.files import read_section


@dataclass(frozen=True)
class Score:
    f1: dict[str, float]
    missing: list[str]
    unreadable: list[str]
    differences: dict[str, Difference]


def score(path: Path) -> Score:
    """Every example counts: an answer that is missing or unreadable misses all of its goal."""
    answers = read_responses(path)
    references = {example.id: example.goal for example in eai.fetch(_source())}
    if unknown := answers.keys() - references.keys():
        raise EmbodiflowError(f"{path}: {min(unknown)!r} is not the identifier of an EAI example")
    predicted = {id: answers.get(id) or Goal() for id in references}
    return Score(
        f1_scores(list(predicted.values()), list(references.values())),
        missing=[id for id in references if id not in answers],
        unreadable=[id for id, goal in answers.items() if goal is None],
        differences={id: compare(predicted[id], goal) for id, goal in references.items()},
    )


def _source() -> FetchConfig:
    """The workspace's copy of the benchmark, or outside a workspace the usual one."""
    try:
        root = Workspace.find().root
    except EmbodiflowError:
        root = TEMPLATE
    return replace(read_section(FetchConfig, "fetch", root), every=1)
