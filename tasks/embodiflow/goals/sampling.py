"""Candidate pools: one greedy answer and groups of samples, grown on a shared token tree.

Samples that agree so far are one branch, and a finished branch costs nothing more.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import torch
from transformers import DynamicCache

from embodiflow.goals.config import PoolConfig
from embodiflow.goals.language_model import LanguageModel
from embodiflow.goals.prompts import Tokens
from embodiflow.goals.tree import TokenTree, packs
from embodiflow.learning.job import stable_hash


def sample_pools(
    lm: LanguageModel, prompts: Iterable[Tokens], end: int, config: PoolConfig, seed: int
) -> Iterator[list[Tokens]]:
    """For each prompt, the greedy answer and then the samples, repeats included."""
    for pack in packs(prompts, lambda prompt: [prompt], 2 * lm.tree_size):
        yield from _grow(lm, pack, end, config, seed)


@torch.inference_mode()
def _grow(
    lm: LanguageModel, prompts: list[Tokens], end: int, config: PoolConfig, seed: int
) -> list[list[Tokens]]:
    heats = [0.0, *(t for t in config.temperatures for _ in range(config.group_size))]
    size = len(heats)
    # Each prompt has its own random numbers, so its pool does not depend on its neighbours.
    rngs = [np.random.default_rng(stable_hash(seed, prompt)) for prompt in prompts]
    draws = np.concatenate([rng.random((size, config.max_new_tokens)) for rng in rngs])
    temperatures = np.tile(heats, len(prompts))
    answers: list[list[int]] = [[] for _ in draws]

    tree, cache, read = TokenTree(), DynamicCache(), 0
    branches = defaultdict(list)  # From the node at a branch's tip to the samples on it.
    for index, prompt in enumerate(prompts):
        branches[tree.add(prompt)[-1]] += range(index * size, (index + 1) * size)
    for step in range(config.max_new_tokens):
        logits = lm.logits(lm.read(tree, read, cache), (tip - read for tip in branches))
        read = len(tree)
        best, tokens = (x.cpu().numpy() for x in logits.float().topk(config.top_k))
        tips = list(branches)
        rows = [row for row, samples in enumerate(branches.values()) for _ in samples]
        live = [sample for samples in branches.values() for sample in samples]
        ranks = _draw(best[rows], temperatures[live], draws[live, step])
        branches = defaultdict(list)
        for sample, row, token in zip(live, rows, tokens[rows, ranks].tolist(), strict=True):
            answers[sample].append(token)
            if token != end:
                branches[tree.add([token], tips[row])[0]].append(sample)
        if not branches:
            break
    return [[tuple(a) for a in answers[at : at + size]] for at in range(0, len(answers), size)]


def _draw(logits: np.ndarray, temperatures: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """Sample a column of each row, whose logits are in falling order. Temperature 0 is greedy."""
    if not np.isfinite(logits[:, 0]).all():
        raise FloatingPointError("the model gives NaN")
    heat = np.where(temperatures > 0, temperatures, 1)[:, None]
    cumulative = np.exp((logits - logits[:, :1]) / heat).cumsum(1)
    return (cumulative < uniform[:, None] * cumulative[:, -1:]).sum(1) * (temperatures > 0)
