"""Candidate pools: one greedy answer and groups of samples, grown on a shared token tree.

Samples that agree so far are one branch, and a finished branch costs nothing more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from embodiflow.goals.config import PoolConfig
from embodiflow.goals.model.grammar import Grammar, Place, Tokens
from embodiflow.learning.job import stable_hash
from embodiflow.learning.runtime import finite
from embodiflow.lm.decoder import Decoder
from embodiflow.lm.reader import Reader


class Request(NamedTuple):
    prompt: Tokens
    grammar: Grammar | None = None


@dataclass
class _Branch:
    request: int
    samples: np.ndarray
    tip: int
    answer: Tokens = ()
    place: Place = Place()  # noqa: RUF009


@torch.inference_mode()
def sample_pools(
    reader: Reader, requests: list[Request], end: int, config: PoolConfig, seed: int
) -> list[list[Tokens]]:
    """For each prompt, the greedy answer and then the samples, repeats included."""
    heats = np.array([0.0, *(t for t in config.temperatures for _ in range(config.group_size))])
    # Each prompt has its own random numbers, so its pool does not depend on its neighbours.
    rngs = (np.random.default_rng(stable_hash(seed, request.prompt)) for request in requests)
    draws = [rng.random((config.max_new_tokens, len(heats))) for rng in rngs]
    pools: list[list[Tokens]] = [[()] * len(heats) for _ in requests]
    everyone = np.arange(len(heats))
    branches = [_Branch(i, everyone, reader.tree.add(r.prompt)[-1]) for i, r in enumerate(requests)]
    while branches:
        hidden = finite(reader.read([branch.tip for branch in branches]))
        grammars = [requests[branch.request].grammar for branch in branches]
        options = _options(reader.decoder, hidden, branches, grammars, config.top_k)
        growing, branches = zip(branches, grammars, options, strict=True), []
        for branch, grammar, (tokens, logits) in growing:
            uniform = draws[branch.request][len(branch.answer), branch.samples]
            chosen = tokens[_draw(logits, heats[branch.samples], uniform)]
            for token in dict.fromkeys(chosen.tolist()):
                samples = branch.samples[chosen == token]
                new, place = _follow(token, branch.place, grammar, end)
                answer = (branch.answer + new)[: config.max_new_tokens]
                if answer[-1] == end or len(answer) == config.max_new_tokens:
                    for sample in samples:
                        pools[branch.request][sample] = answer
                else:
                    tip = reader.tree.add(new, branch.tip)[-1]
                    branches.append(_Branch(branch.request, samples, tip, answer, place))
    return pools


def _options(
    decoder: Decoder,
    hidden: Tensor,
    branches: list[_Branch],
    grammars: list[Grammar | None],
    top_k: int,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each branch's likeliest next tokens and their logits, in falling order."""
    allowed = [list(g.moves(b.place)) for b, g in zip(branches, grammars, strict=True) if g]
    if not allowed:
        logits, tokens = decoder.head(hidden).float().topk(top_k)
        yield from zip(tokens.cpu().numpy(), logits.cpu().numpy(), strict=True)
        return
    # Under a grammar, only a few hundred rows of the output matrix are ever needed.
    columns = np.unique(np.concatenate(allowed))
    weights = decoder.head.weight[torch.from_numpy(columns)]
    for row, ids in zip((hidden.float() @ weights.float().T).cpu().numpy(), allowed, strict=True):
        places = np.searchsorted(columns, ids)
        best = places[np.argsort(-row[places], kind="stable")[:top_k]]
        yield columns[best], row[best]


def _draw(logits: np.ndarray, temperatures: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """An index into falling logits for each temperature. Temperature 0 is greedy."""
    heat = np.where(temperatures > 0, temperatures, 1)[:, None]
    cumulative = np.exp((logits - logits[0]) / heat).cumsum(1)
    return (cumulative < uniform[:, None] * cumulative[:, -1:]).sum(1) * (temperatures > 0)


def _follow(token: int, place: Place, grammar: Grammar | None, end: int) -> tuple[Tokens, Place]:
    """The token, and any that the grammar then forces, which need no step of their own."""
    tokens = [token]
    while grammar and tokens[-1] != end:
        place = grammar.moves(place)[tokens[-1]]
        if len(moves := grammar.moves(place)) > 1:
            break
        tokens += moves
    return tuple(tokens), place
