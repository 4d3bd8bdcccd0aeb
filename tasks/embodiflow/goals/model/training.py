"""The two stages of Generate-then-Rank (arXiv 2611.07825): SFT, then CORE on the same adapter."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import torch
from torch import Tensor

from embodiflow.goals.config import CoreConfig, PoolConfig, SftConfig, Tuning
from embodiflow.goals.metrics import utility
from embodiflow.goals.model.augment import Rehearsal, partial_view, perturbed, renamed
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.config import Training
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job, stable_hash
from embodiflow.lm.scoring import score

Pool = tuple[Example, list[Goal]]

# Practice commands and partial views make up for scarce data. Past so many draws they thin out.
AUGMENTED, LEAST_AUGMENTED = 2000, 0.1
LEARNED, LEARNED_STEPS = 0.01, 250  # SFT stops once its loss is this low for so long.
BORROWED = 3  # The candidates that a pool takes from a partial view.
SCREENED = 4  # The examples that are scored for each pool that is wanted.


def train_practice(
    model: GoalInterpreter, commands: Sequence[Example], config: Training, job: Job
) -> None:
    """SFT on practice commands alone, which the training on real examples then starts from."""
    fit(model.network, commands, lambda batch, _: _sft_losses(model, batch), config, job)


def train_sft(
    model: GoalInterpreter,
    examples: Sequence[Example],
    config: SftConfig,
    job: Job,
    commands: Sequence[Example] = (),
) -> None:
    """For `config.epochs`, but only until `config.budget` examples have been drawn."""
    draws = min(config.budget, config.epochs * len(examples))
    epochs = math.ceil(draws / max(1, len(examples)))
    share = max(LEAST_AUGMENTED, AUGMENTED / max(AUGMENTED, draws))
    thinner = {
        key: share * getattr(config, key) for key in ("practice", "partial_views", "renamed")
    }
    config = replace(config, epochs=max(1, epochs), **thinner)
    rehearsal = Rehearsal(commands)

    def views(example: Example, step: int) -> list[Example]:
        rng = _rng(example, job, step)
        if rng.random() < config.renamed:
            example = renamed(example, model.vocabulary.objects, rng)
        practice = rehearsal.beside(example, config.practice, rng)
        return _views(example, examples, config, rng) + practice

    def losses(batch: list[Example], step: int) -> Iterator[Tensor]:
        return _sft_losses(model, [view for example in batch for view in views(example, step)])

    def learned() -> bool:
        recent = [point["loss"] for point in job.curves[-LEARNED_STEPS:]]
        return len(recent) == LEARNED_STEPS and fmean(recent) < LEARNED

    model.network.gradient_checkpointing = config.gradient_checkpointing
    shares, each = task_shares(examples, config), draws // config.epochs
    fit(model.network, examples, losses, config, job, shares=shares, draws=each, stop=learned)


def _sft_losses(model: GoalInterpreter, examples: Sequence[Example]) -> Iterator[Tensor]:
    """An example's loss is the mean over its answer tokens: the reference's score, negated."""
    for scores in model.network.scores(model.question(e, [e.goal]) for e in examples):
        yield -torch.cat(scores).sum()


def doubtful(model: GoalInterpreter, examples: Sequence[Example], most: int) -> list[Example]:
    """Those with most to teach CORE: where the reference's probability is nearest to a half.

    The model already gets the likelier ones right, and the least likely are often mislabelled.
    """
    if len(examples) <= most:
        return list(examples)
    some = sorted(examples, key=lambda e: stable_hash(e.instruction))[: SCREENED * most]
    questions = [model.question(example, [example.goal]) for example in some]
    scores = zip(score(model.network, questions), questions, strict=True)
    gaps = [abs(math.exp(mean * len(question.answers[0])) - 0.5) for [mean], question in scores]
    return [some[index] for index in sorted(range(len(some)), key=gaps.__getitem__)[:most]]


def training_pools(model: GoalInterpreter, examples: Sequence[Example], job: Job) -> list[Pool]:
    """Each pool also has the candidates of a partial view, where the model makes more mistakes."""
    views = [partial_view(example, examples, _rng(example, job, 0)) for example in examples]
    both = [each for pair in zip(examples, views, strict=True) for each in pair]
    pools = list(job.each("pool", model.pools(both, job.seed), len(both)))
    parts = zip(examples, pools[::2], pools[1::2], strict=True)
    return [(example, list(dict.fromkeys(own + more[:BORROWED]))) for example, own, more in parts]


def scouted_pools(
    examples: Sequence[Example], config: SftConfig, pooling: PoolConfig, job: Job
) -> list[list[Goal]]:
    """Each example's candidates from a model that trained for an epoch, and never on its task."""
    tasks = sorted({example.task for example in examples}, key=stable_hash)
    pools: dict[Example, list[Goal]] = {}
    for half in tasks[::2], tasks[1::2]:
        known, new = ([e for e in examples if (e.task in half) == side] for side in (True, False))
        scout = GoalInterpreter.create(config, examples, job.seed)
        train_sft(scout, known, replace(config, epochs=1), job)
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
    rehearsal = Rehearsal(commands)

    def views(example: Example, pool: list[Goal], step: int) -> list[Pool]:
        rng = _rng(example, job, step)
        ranked = [(view, pool) for view in _views(example, examples, config, rng)]
        return ranked + [(each, []) for each in rehearsal.beside(example, config.practice, rng)]

    def losses(batch: list[Pool], step: int) -> Iterator[Tensor]:
        shown = [view for pool in batch for view in views(*pool, step)]
        questions = [model.question(example, [example.goal, *pool]) for example, pool in shown]
        utilities = ([utility(c, e.goal, config.edge_weight) for c in pool] for e, pool in shown)
        for part in model.network.scores(questions):
            yield torch.stack([core_loss(s[0], s[1:], next(utilities), config) for s in part]).sum()

    pools, examples = with_mistakes(model, pools, config, job), [example for example, _ in pools]
    model.network.gradient_checkpointing = config.gradient_checkpointing
    fit(model.network, pools, losses, config, job, shares=task_shares(examples, config))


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
        count = config.perturbed if example.goal else 0
        extra = (perturbed(example, model.vocabulary, rng) for _ in range(count))
        fuller.append((example, list(dict.fromkeys([*pool, *extra]))))
    return fuller


def task_shares(examples: Sequence[Example], config: Tuning) -> Callable[[int], list[float]]:
    sizes = Counter(example.task for example in examples)
    return lambda epoch: [sizes[example.task] ** -config.balance for example in examples]


def _rng(example: Example, job: Job, step: int) -> random.Random:
    """The same draws, whichever process gets the example."""
    return random.Random(stable_hash(job.seed, step, example.instruction))


def _views(
    example: Example, others: Sequence[Example], config: Tuning, rng: random.Random
) -> list[Example]:
    """A partial view is cheap beside the whole one, since their prompts begin alike."""
    partial = rng.random() < config.partial_views
    return [example, partial_view(example, others, rng)] if partial else [example]
