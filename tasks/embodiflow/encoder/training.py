"""Contrastive training: texts with one meaning are drawn together, and near misses apart."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from embodiflow.encoder.commands import Move, Switch, Use
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.missions import Mission
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.goals.schema import Example
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job

COMMAND_SHARES: dict[Any, float] = {Move: 0.55, Mission: 0.25, Switch: 0.1, Use: 0.1}
KIND_SHARE = 0.4  # How much of two commands' similarity comes from their being of one kind.


class Text(NamedTuple):
    text: str
    meaning: Hashable
    model_written: bool


Group = list[Text]


def training_groups(examples: Sequence[Example], config: EncoderConfig, seed: int) -> list[Group]:
    """Each real instruction with another of its task, and each command with a near miss."""
    rng = random.Random(seed)
    wordings: defaultdict[str, list[str]] = defaultdict(list)
    for example in examples:
        titles = [example.title] if example.title.strip() else []
        wordings[example.task] += [example.instruction] * 3 + titles
    groups = [
        [
            Text(_abridged(text, rng), e.task, False)
            for text in (e.instruction, rng.choice(wordings[e.task]))
        ]
        for e in examples
        for _ in range(config.repeats)
    ]
    for kind in rng.choices(list(COMMAND_SHARES), list(COMMAND_SHARES.values()), k=config.commands):
        command, wording = kind.draw(rng), rng.random()
        groups.append(
            [
                Text(text, meaning, True)
                for meaning in (command, command.near_miss(rng))
                for text in meaning.wordings(random.Random(wording))
            ]
        )
    return groups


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
    groups = training_groups(examples, config, job.seed)
    encoder = InstructionEncoder.create(config, [t.text for g in groups for t in g], job.seed)
    train_encoder(encoder, groups, config, job)
    return encoder


def train_encoder(
    encoder: InstructionEncoder, groups: Sequence[Group], config: EncoderConfig, job: Job
) -> None:
    texts = list(dict.fromkeys(text.text for group in groups for text in group))
    with torch.no_grad(), encoder.runtime.autocast():
        pooled = encoder.pooled(texts)
    before = dict(zip(texts, F.normalize(pooled), strict=True))
    # Real instructions vary in more ways than generated ones, so they choose the directions.
    real = {text.text for group in groups for text in group if not text.model_written}
    encoder.start_from(pooled[[n for n, text in enumerate(texts) if text in real or n % 20 == 0]])

    def losses(batch: list[Group], step: int) -> Iterator[Tensor]:
        members = [text for group in batch for text in group]
        with encoder.runtime.autocast():
            pooled = encoder.pooled([member.text for member in members])
        vectors = F.normalize(encoder.head(pooled))
        similarities = vectors @ vectors.T
        same = _alike((member.meaning for member in members), vectors)
        kin = _alike((type(m.meaning) if m.model_written else m.meaning for m in members), vectors)
        grouped = _alike((index for index, group in enumerate(batch) for _ in group), vectors)
        # Left to the contrastive loss, all different meanings would end up equally far apart.
        # They keep the backbone's similarity instead, raised where they are the same kind of act.
        anchors = torch.stack([before[member.text] for member in members])
        wanted = torch.lerp(anchors @ anchors.T, kin.float(), KIND_SHARE)
        drift = ((similarities - wanted) ** 2 * ~(same | grouped)).mean()
        loss = contrastive_loss(similarities, same, config.temperature)
        yield len(batch) * (loss + config.anchor_weight * drift)

    fit(encoder, groups, losses, config, job)


def _alike(labels: Iterable[Hashable], like: Tensor) -> Tensor:
    """For each pair, whether their labels are equal."""
    numbers: dict[Hashable, int] = {}
    ids = torch.tensor([numbers.setdefault(x, len(numbers)) for x in labels], device=like.device)
    return ids[:, None] == ids
