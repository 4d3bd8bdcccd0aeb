"""Training the encoder, with two losses.

A contrastive loss draws texts with one meaning together, and near misses apart. Alone, it would put
all different meanings equally far apart, and lose what the backbone knows of unseen tasks. So each
text is also drawn towards an anchor, which is made from the untrained backbone's own vectors.
"""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from embodiflow.encoder.chinese import reads_chinese
from embodiflow.encoder.chores import Act, Errand
from embodiflow.encoder.commands import CHINESE, Gist, Language, Move, Switch, Use
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.missions import Mission
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Example
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job, stable_hash

COMMAND_SHARES: dict[Any, float] = {
    Errand: 0.33,
    Move: 0.35,
    Mission: 0.12,
    Act: 0.12,
    Switch: 0.04,
    Use: 0.04,
}
# For a backbone that reads Chinese, on top of the others.
CHINESE_SHARES: dict[Any, float] = {Move: 0.26, Use: 0.05}
ANCHOR_SCALE = 0.25  # Of one minus the cosine with the anchor.


class Text(NamedTuple):
    text: str
    meaning: Hashable
    gist: Gist  # Its anchor is the weighted sum of these texts' vectors before training.


Group = list[Text]


def example_groups(examples: Sequence[Example], config: EncoderConfig, seed: int) -> list[Group]:
    """Each real instruction with another of its task, as often as the budget allows."""
    rng = random.Random(seed)
    wordings: defaultdict[str, list[str]] = defaultdict(list)
    for example in examples:
        titles = [example.title] if example.title.strip() else []
        wordings[example.task] += [example.instruction] * 3 + titles
    shuffled = rng.sample(examples, len(examples))
    groups = []
    for e in islice(cycle(shuffled), min(config.budget, config.repeats * len(examples))):
        texts = [e.instruction, *rng.choices(wordings[e.task], k=3)]
        gist: Gist = [(text, 1) for text in texts]
        groups.append([Text(_abridged(text, rng), e.task, gist) for text in texts[:2]])
    return groups


def command_groups(count: int, seed: int) -> list[Group]:
    """Generated commands, each in two wordings and with a near miss in the same two."""
    rng = random.Random(seed)
    kinds = rng.choices(list(COMMAND_SHARES), list(COMMAND_SHARES.values()), k=count)
    return [_group(kind.draw(rng), rng) for kind in kinds]


def chinese_groups(count: int, seed: int) -> list[Group]:
    rng = random.Random(stable_hash(seed, "chinese"))
    kinds = [kind for kind, share in CHINESE_SHARES.items() for _ in range(round(share * count))]
    return [_group(kind.draw(rng), rng, language=CHINESE) for kind in kinds]


def _group(command: Any, rng: random.Random, **options: Language) -> Group:
    wording = rng.random()
    return [
        Text(text, meaning, _gist(meaning))
        for meaning in (command, command.near_miss(rng))
        for text in meaning.wordings(random.Random(wording), **options)
    ]


def _gist(command: Any) -> Gist:
    if isinstance(command, Mission):
        return [(command.wordings(random.Random(0))[0], 1)]
    return command.gist()


def _abridged(text: str, rng: random.Random) -> str:
    """Half of the time, with some words left out, so that no one of them can be relied on."""
    if rng.random() < 0.5:
        return text
    return " ".join(word for word in text.split() if rng.random() > 0.2) or text


def contrastive_loss(similarities: Tensor, same: Tensor, temperature: float) -> Tensor:
    """The supervised contrastive loss (Khosla et al., 2020). Every text needs a partner."""
    own = torch.eye(len(same), dtype=torch.bool, device=same.device)
    log_probs = (similarities / temperature).masked_fill(own, -torch.inf).log_softmax(1)
    partners = same & ~own
    return -(log_probs.masked_fill(~partners, 0).sum(1) / partners.sum(1)).mean()


def trained_encoder(
    examples: Sequence[Example], config: EncoderConfig, job: Job
) -> InstructionEncoder:
    groups = example_groups(examples, config, job.seed) + command_groups(config.commands, job.seed)
    if not groups:
        raise EmbodiflowError("there are no training examples, and encoder.commands is 0")
    encoder = InstructionEncoder.create(config, [t.text for g in groups for t in g], job.seed)
    if reads_chinese(encoder.tokenizer):
        groups += chinese_groups(config.commands, job.seed)
    train_encoder(encoder, groups, config, job)
    return encoder


def train_encoder(
    encoder: InstructionEncoder, groups: Sequence[Group], config: EncoderConfig, job: Job
) -> None:
    phrases = list(dict.fromkeys(p for group in groups for text in group for p, _ in text.gist))
    with torch.no_grad():
        with encoder.runtime.autocast():
            pooled = encoder.pooled(phrases)
        encoder.start_from(pooled)
        before = dict(zip(phrases, F.normalize(encoder.head(pooled)), strict=True))

    def losses(batch: list[Group], step: int) -> Iterator[Tensor]:
        members = [text for group in batch for text in group]
        with encoder.runtime.autocast():
            pooled = encoder.pooled([member.text for member in members])
        vectors = F.normalize(encoder.head(pooled))
        same = _alike((member.meaning for member in members), vectors)
        loss = contrastive_loss(vectors @ vectors.T, same, config.temperature)
        anchors = torch.stack(
            [torch.stack([w * before[p] for p, w in m.gist]).sum(0) for m in members]
        )
        drift = (1 - F.cosine_similarity(vectors, anchors)).mean()
        yield len(batch) * (loss + config.anchor_weight * ANCHOR_SCALE * drift)

    fit(encoder, groups, losses, config, job)


def _alike(labels: Iterable[Hashable], like: Tensor) -> Tensor:
    """For each pair, whether their labels are equal."""
    numbers: dict[Hashable, int] = {}
    ids = torch.tensor([numbers.setdefault(x, len(numbers)) for x in labels], device=like.device)
    return ids[:, None] == ids
