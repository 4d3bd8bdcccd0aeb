"""Candidate pools: one greedy answer and groups of samples, grown on a shared token tree.

Samples that agree so far are one branch, and a finished branch costs nothing more.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from embodiflow.learning.job import stable_hash
from embodiflow.lm.network import Network, Reader
from embodiflow.lm.tree import Tokens, packs


class Constraint(Protocol):
    """An automaton over tokens. Its places are its own business."""

    @property
    def start(self) -> Any: ...

    def moves(self, place: Any) -> Mapping[int, Any]:
        """Each token that is allowed here, and where it leads."""


class Request(NamedTuple):
    prompt: Tokens
    max_new_tokens: int
    constraint: Any = None  # A `Constraint`, for all of a call's requests or for none.


class Sampling(NamedTuple):
    end: int  # The token that ends an answer.
    temperatures: Sequence[float] = ()  # One for each sample, besides the greedy answer.
    top_k: int = 1
    seed: int = 0


class Grown(NamedTuple):
    """The requests that shared a reader, each with its greedy answer and then its samples."""

    reader: Reader
    requests: list[Request]
    pools: list[list[Tokens]]


@dataclass
class _Branch:
    request: int
    samples: np.ndarray
    tip: int
    place: Any
    answer: Tokens = ()


def sample_pools(
    network: Network, requests: Iterable[Request], sampling: Sampling
) -> Iterator[Grown]:
    size, as_tree = network.tokens_per_reader, network.reads_trees
    for some in packs(requests, lambda request: [request.prompt], size, as_tree):
        reader = network.reader()
        yield Grown(reader, some, _grow(reader, some, sampling, skips=as_tree))


def _grow(
    reader: Reader, requests: list[Request], sampling: Sampling, skips: bool
) -> list[list[Tokens]]:
    heats = np.array([0.0, *sampling.temperatures])
    # Each prompt has its own random numbers, so its pool does not depend on its neighbours.
    draws = [
        np.random.default_rng(stable_hash(sampling.seed, prompt)).random((most, len(heats)))
        for prompt, most, _ in requests
    ]
    pools: list[list[Tokens]] = [[()] * len(heats) for _ in requests]
    branches = [
        _Branch(index, np.arange(len(heats)), reader.tree.add(prompt)[-1], rules and rules.start)
        for index, (prompt, _, rules) in enumerate(requests)
    ]
    while branches:
        options = _options(reader, branches, requests, sampling.top_k)
        growing, branches = zip(branches, options, strict=True), []
        for branch, (tokens, logits) in growing:
            _, most, constraint = requests[branch.request]
            uniform = draws[branch.request][len(branch.answer), branch.samples]
            chosen = tokens[_draw(logits, heats[branch.samples], uniform)]
            for token in dict.fromkeys(chosen.tolist()):
                samples = branch.samples[chosen == token]
                new, place = _follow(token, branch.place, constraint, sampling.end, skips)
                answer = (branch.answer + new)[:most]
                if answer[-1] == sampling.end or len(answer) == most:
                    for sample in samples:
                        pools[branch.request][sample] = answer
                else:
                    tip = reader.tree.add(new, branch.tip)[-1]
                    branches.append(_Branch(branch.request, samples, tip, place, answer))
    return pools


def _options(
    reader: Reader, branches: list[_Branch], requests: list[Request], top_k: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each branch's likeliest next tokens and their logits, in falling order."""
    tips = [branch.tip for branch in branches]
    allowed = [list(c.moves(b.place)) for b in branches if (c := requests[b.request].constraint)]
    if not allowed:
        yield from zip(*reader.likeliest(tips, top_k), strict=True)
        return
    # Under a constraint, only a few hundred rows of the output matrix are ever needed.
    columns = np.unique(np.concatenate(allowed))
    for row, ids in zip(reader.logits(tips, columns), allowed, strict=True):
        places = np.searchsorted(columns, ids)
        best = places[np.argsort(-row[places], kind="stable")[:top_k]]
        yield columns[best], row[best]


def _draw(logits: np.ndarray, temperatures: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """An index into falling logits for each temperature. Temperature 0 is greedy."""
    heat = np.where(temperatures > 0, temperatures, 1)[:, None]
    cumulative = np.exp((logits - logits[0]) / heat).cumsum(1)
    return (cumulative < uniform[:, None] * cumulative[:, -1:]).sum(1) * (temperatures > 0)


def _follow(
    token: int, place: Any, constraint: Constraint | None, end: int, skips: bool
) -> tuple[Tokens, Any]:
    """The token and, if it `skips`, any that are then forced, which need no step of their own."""
    tokens = [token]
    while constraint and tokens[-1] != end:
        place = constraint.moves(place)[tokens[-1]]
        if len(moves := constraint.moves(place)) > 1 or not skips:
            break
        tokens += moves
    return tuple(tokens), place
