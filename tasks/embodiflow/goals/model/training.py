"""The two stages of Generate-then-Rank (arXiv 2611.07825): SFT, then CORE on the same adapter."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from embodiflow.goals.config import CoreConfig, PoolConfig, SftConfig, Tuning
from embodiflow.goals.metrics import utility
from embodiflow.goals.model.augment import partial_view, perturbed, renamed
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job, stable_hash

Pool = tuple[Example, list[Goal]]


def train_sft(
    model: GoalInterpreter,
    examples: Sequence[Example],
    config: SftConfig,
    job: Job,
    commands: Sequence[Example] = (),
) -> None:
    """An example's loss is the mean over its answer tokens: the reference's score, negated."""

    def views(example: Example, step: int) -> list[Example]:
        rng = _rng(example, job, step)
        if rng.random() < config.renamed:
            example = renamed(example, model.vocabulary.objects, rng)
        return _views(example, config, rng) + _practice(commands, config, rng)

    def losses(batch: list[Example], step: int) -> Iterator[Tensor]:
        shown = (view for example in batch for view in views(example, step))
        for scores in model.network.scores(model.question(view, [view.goal]) for view in shown):
            yield -torch.cat(scores).sum()

    model.network.gradient_checkpointing = config.gradient_checkpointing
    # An empty reference is a gap in the data, and as a mean over one token it would weigh the most.
    examples = [example for example in examples if example.goal]
    fit(model.network, examples, losses, config, job, shares=task_shares(examples, config))


def scouted_pools(
    examples: Sequence[Example],
    config: SftConfig,
    pooling: PoolConfig,
    job: Job,
    commands: Sequence[Example] = (),
) -> list[list[Goal]]:
    """Each example's candidates from a model that trained for an epoch, and never on its task."""
    tasks = sorted({example.task for example in examples}, key=stable_hash)
    pools: dict[Example, list[Goal]] = {}
    for half in tasks[::2], tasks[1::2]:
        known, new = ([e for e in examples if (e.task in half) == side] for side in (True, False))
        scout = GoalInterpreter.create(config, examples, job.seed, commands)
        train_sft(scout, known, replace(config, epochs=1), job, commands)
        scout.pooling = pooling
        pools.update(zip(new, scout.pools(new, job.seed), strict=True))
    return [pools[example] for example in examples]


def train_core(
    model: GoalInterpreter,
    pools: Sequence[Pool],
    config: CoreConfig,
    job: Job,
    commands: Sequence[Example] = (),
) -> None:
    def views(example: Example, pool: list[Goal], step: int) -> list[Pool]:
        rng = _rng(example, job, step)
        ranked = [(view, pool) for view in _views(example, config, rng)]
        return ranked + [(command, []) for command in _practice(commands, config, rng)]

    def losses(batch: list[Pool], step: int) -> Iterator[Tensor]:
        shown = [view for pool in batch for view in views(*pool, step)]
        questions = [model.question(example, [example.goal, *pool]) for example, pool in shown]
        utilities = ([utility(c, e.goal, config.edge_weight) for c in pool] for e, pool in shown)
        for part in model.network.scores(questions):
            yield torch.stack([core_loss(s[0], s[1:], next(utilities), config) for s in part]).sum()

    pools = with_mistakes(model, pools, config, job)
    model.network.gradient_checkpointing = config.gradient_checkpointing
    fit(
        model.network, pools, losses, config, job, shares=task_shares([e for e, _ in pools], config)
    )


def core_loss(
    reference: Tensor, scores: Tensor, utilities: Sequence[float], config: CoreConfig
) -> Tensor:
    """The SFT loss of the reference, plus a hinge from the best candidate to each worse one.

    The paper says only that the margin scales with the gap in utility. This form is ours.
    """
    loss = -config.sft_weight * reference
    best, worse = ranked_pairs(utilities)
    if worse:
        gaps = scores.new_tensor([utilities[best] - utilities[index] for index in worse])
        hinges = (config.margin * gaps - (scores[best] - scores[worse])).relu()
        loss = loss + config.rank_weight * hinges.mean()
    return loss


def ranked_pairs(utilities: Sequence[float]) -> tuple[int, list[int]]:
    """The positive, and the negatives."""
    best = max(range(len(utilities)), key=utilities.__getitem__, default=0)
    return best, [index for index, value in enumerate(utilities) if value < utilities[best]]


def with_mistakes(
    model: GoalInterpreter, pools: Sequence[Pool], config: CoreConfig, job: Job
) -> list[Pool]:
    rng, fuller = random.Random(job.seed), []
    for example, pool in pools:
        if example.goal:
            extra = (perturbed(example, model.vocabulary, rng) for _ in range(config.perturbed))
            fuller.append((example, list(dict.fromkeys([*pool, *extra]))))
    return fuller


def task_shares(examples: Sequence[Example], config: Tuning) -> Callable[[int], list[float]]:
    sizes = Counter(example.task for example in examples)
    return lambda epoch: [sizes[example.task] ** -config.balance for example in examples]


def _rng(example: Example, job: Job, step: int) -> random.Random:
    """The same draws, whichever process gets the example."""
    return random.Random(stable_hash(job.seed, step, example.instruction))


def _views(example: Example, config: Tuning, rng: random.Random) -> list[Example]:
    """A partial view is cheap beside the whole one, since their prompts begin alike."""
    partial = rng.random() < config.partial_views
    return [example, partial_view(example, rng)] if partial else [example]


def _practice(commands: Sequence[Example], config: Tuning, rng: random.Random) -> list[Example]:
    return [rng.choice(commands)] if commands and rng.random() < config.practice else []
