"""Measures of any function from texts to vectors."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from embodiflow.encoder.commands import ENGLISH, Language, Move
from embodiflow.goals.schema import Example
from embodiflow.learning.measures import Measure

Embed = Callable[[Sequence[str]], np.ndarray]

ACCEPTANCE = (
    "put the red block into the blue box",
    "move the cup from the table to the tray",
    "grasp the screwdriver and tighten the top screw",
)
ACCEPTANCE_IN_CHINESE = (
    "把红色方块放到蓝色盒子里",
    "将杯子从桌面移到托盘上",
    "抓取螺丝刀并拧紧顶部螺丝",
)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def nearest(embed: Embed, queries: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """For each query, the indices of `texts` from the most similar to the least."""
    return np.argsort(-unit(embed(queries)) @ unit(embed(texts)).T, axis=1, kind="stable")


def map_at_r(embed: Embed, examples: Sequence[Example]) -> Measure:
    vectors = embed([example.instruction for example in examples])
    return Measure.mean([score for _, score, _ in retrievals(vectors, examples)])


def retrievals(
    vectors: np.ndarray, examples: Sequence[Example]
) -> Iterator[tuple[Example, float, Example]]:
    """Each instruction retrieves the R others of its task: its MAP@R, and the nearest example."""
    vectors = unit(vectors)
    _, tasks = np.unique([example.task for example in examples], return_inverse=True)
    for index, task in enumerate(tasks):
        if others := int((tasks == task).sum()) - 1:
            similarities = vectors @ vectors[index]
            similarities[index] = -np.inf
            found = np.argsort(-similarities, kind="stable")[:others]
            hits = tasks[found] == task
            precisions = hits * hits.cumsum() / np.arange(1, others + 1)
            yield examples[index], 100 * float(precisions.mean()), examples[found[0]]


def role_accuracy(
    embed: Embed, split: str, trials: int = 1000, language: Language = ENGLISH
) -> Measure:
    """How often a paraphrase is nearer than the same words with the roles swapped."""
    rng, texts = random.Random(0), []
    for _ in range(trials):
        move, wording = Move.draw(rng, split), rng.random()
        texts += move.wordings(random.Random(wording), split, language)
        texts += move.swapped().wordings(random.Random(wording), split, language)[:1]
    anchor, paraphrase, swapped = unit(embed(texts)).reshape(trials, 3, -1).swapaxes(0, 1)
    return Measure.share((anchor * (paraphrase - swapped)).sum(1) > 0)


def acceptance(embed: Embed, texts: Sequence[str] = ACCEPTANCE) -> dict[str, float]:
    """The three differ, and the two about moving things are nearer each other than to the third."""
    first, second, third = unit(embed(texts))
    gap = float(first @ second - first @ third)
    distinct = max(first @ second, first @ third, second @ third) < 0.99
    return {"acceptance": float(distinct and gap >= 0.05), "acceptance_gap": gap}
