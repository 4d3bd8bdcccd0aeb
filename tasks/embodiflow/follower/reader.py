"""The network that labels a mission's words, and its training on generated texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.follower.config import FollowerConfig
from embodiflow.follower.reading import CHOICES, SIZES, Floats, Label
from embodiflow.follower.wordings import UNKNOWN, Text, training_texts
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job

IGNORED = -100
PROJECTION_RATE = 0.1  # Of the learning rate. Its inputs are many, so the full rate saturates it.


class Reader(nn.Module):
    """A two-layer bidirectional LSTM over the encoder's vectors of the words."""

    mean: Tensor

    def __init__(self, word_size: int, hidden_size: int) -> None:
        super().__init__()
        self.sizes = {"word_size": word_size, "hidden_size": hidden_size}
        self.register_buffer("mean", torch.zeros(word_size))
        wide = 4 * hidden_size
        self.project = nn.Sequential(
            nn.Linear(word_size, wide), nn.ReLU(), nn.Linear(wide, hidden_size)
        )
        self.near = nn.LSTM(hidden_size, hidden_size, batch_first=True, bidirectional=True)
        self.gist = nn.Linear(2 * hidden_size, hidden_size // 2 + 1)
        width = self.gist.in_features + self.gist.out_features
        self.far = nn.LSTM(width, hidden_size, batch_first=True, bidirectional=True)
        self.out = nn.Linear(2 * hidden_size, sum(SIZES))

    def forward(self, vectors: Tensor) -> Tensor:
        """One text: from a row for each word, to each word's logits."""
        return self.label(self.project(self.standardize(vectors))[None])[0]

    def standardize(self, vectors: Tensor) -> Tensor:
        return F.normalize(F.normalize(vectors) - self.mean) * vectors.shape[1] ** 0.5

    def label(self, words: Tensor) -> Tensor:
        """A summary of the text goes to every word: "before you" orders clauses far from it."""
        states, _ = self.near(words)
        gist = self.gist(states).amax(1, keepdim=True).expand(-1, states.shape[1], -1)
        return self.out(self.far(torch.cat([states, gist], 2))[0])


def trained_reader(
    encode: Callable[[list[str]], Floats], config: FollowerConfig, job: Job
) -> Reader:
    """The encoder sees each word once, so a training text costs it nothing."""
    texts = list(training_texts(config.texts, config.reworded, job.seed))
    vocabulary = sorted({word for text in texts for word, _ in text})
    vectors = torch.tensor(encode(vocabulary))
    torch.manual_seed(job.seed)
    reader = Reader(vectors.shape[1], config.hidden_size)
    reader.mean.copy_(F.normalize(vectors).mean(0))
    vectors = reader.standardize(vectors)
    unknown = torch.tensor([word == UNKNOWN for word in vocabulary])[:, None]

    def losses(batches: list[tuple[Tensor, Tensor]], step: int) -> Iterator[Tensor]:
        for words, labels in batches:
            used, places = words.unique(return_inverse=True)
            blurred = _blurred(vectors[used], config.noise)
            blurred = blurred.where(~unknown[used], _some_word(vectors))
            logits = reader.label(F.embedding(places, reader.project(blurred))).flatten(0, 1)
            parts = zip(logits.split(SIZES, 1), labels.flatten(0, 1).T, strict=True)
            total = torch.stack([F.cross_entropy(*part, reduction="sum") for part in parts]).sum()
            yield total / config.batch_size

    batches = list(_batches(texts, vocabulary, config.batch_size))
    rates = {"project": PROJECTION_RATE * config.learning_rate}
    fit(reader, batches, losses, replace(config, batch_size=1), job, rates=rates)
    return reader


def _blurred(vectors: Tensor, noise: float) -> Tensor:
    """A word that never trained is like a blurred one that did."""
    return vectors + noise * torch.rand(len(vectors), 1).square() * torch.randn_like(vectors)


def _some_word(vectors: Tensor) -> Tensor:
    """A vector like a real word's, which has no one meaning."""
    return torch.randn(len(vectors)) @ vectors / len(vectors) ** 0.5


def _batches(
    texts: Sequence[Text], vocabulary: Sequence[str], size: int
) -> Iterator[tuple[Tensor, Tensor]]:
    """Texts of equal length go together, so nothing is padded."""
    numbers = {word: number for number, word in enumerate(vocabulary)}
    by_length: dict[int, list[Text]] = {}
    for text in texts:
        by_length.setdefault(len(text), []).append(text)
    for group in by_length.values():
        words = torch.tensor([[numbers[word] for word, _ in text] for text in group])
        labels = torch.tensor([[_targets(label) for _, label in text] for text in group])
        yield from zip(words.split(size), labels.split(size), strict=True)


@cache
def _targets(label: Label) -> list[int]:
    role, *rest = (values.index(value) for values, value in zip(CHOICES, label, strict=True))
    return [role, *(rest if label.role else [IGNORED] * len(rest))]
