"""Guided steps beside the paper's algorithm done literally, and the oracle beside plain A*."""

import random
from collections.abc import Iterator
from itertools import cycle, islice

import torch

from embodiflow.bench.timing import Row, now, rate
from embodiflow.grid import envs
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.episodes import Episode, oracle_actor, play
from embodiflow.grid.oracle import Planner, planner
from embodiflow.grid.text import describe
from embodiflow.grid.trajectories import collect
from embodiflow.grid.walks import trajectory
from embodiflow.learning.config import Backbone
from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.mixing import entropy, mixture
from embodiflow.policy.prior import Prior
from embodiflow.policy.ulps import UlpsPolicy

ENV = "MiniGrid-UnlockPickup-v0"
PASSES, PAPER_TOKENS, STATES = 8, 306, 21_500


def guidance(offline: bool) -> Iterator[Row]:
    """Each side decides at every step, but the oracle moves, so that the states are realistic.

    An untrained policy would stand still, and flatter whatever reuses states.
    """
    backbone = Backbone("random:bert-base" if offline else "google-bert/bert-base-uncased")
    config = GuidanceConfig("entropy", PASSES, dropout=0.1, bank=16)
    policy = UlpsPolicy.create(Prior.create(backbone, 0).frozen(), config, 128, ENV, seed=0)
    plain = Prior.create(backbone, 0)
    bert = plain.body.model

    def guided(seeds: range) -> int:
        def act(episodes: list[Episode]) -> list[int]:
            policy.consider(episodes).multinomial(1)
            return oracle_actor(episodes)

        policy.adviser.forget()
        return sum(len(episode.actions) for episode in play(ENV, seeds, act))

    @torch.no_grad()
    def literal(steps: int, length: int | None) -> int:
        def act(episodes: list[Episode]) -> list[int]:
            [tokens] = plain.tokenize(describe(episodes[0].scenes[-1]))
            ids = torch.tensor(
                [list(islice(cycle(tokens), length or len(tokens)))], device=plain.runtime.device
            )
            features = bert.eval()(ids).last_hidden_state[:, 0]
            passes = [plain.head(bert.train()(ids).last_hidden_state[:, 0]) for _ in range(PASSES)]
            prior = torch.stack(passes).softmax(-1).mean(0).cpu()
            mixture(prior, policy.agent(features.cpu())[0], entropy(prior)).multinomial(1)
            return oracle_actor(episodes)

        return len(next(play(ENV, [0], act, max_steps=steps)).actions)

    ours = rate(lambda: guided(range(50)), lambda: guided(range(50, 52)))
    steps = 20 if plain.runtime.on_gpu else 3
    paper = rate(lambda: literal(steps, PAPER_TOKENS), lambda: literal(1, PAPER_TOKENS))
    yield Row(
        "guidance, paper's prompt", "steps/s", ours, paper, "nine fp32 passes over 306 tokens"
    )
    own = rate(lambda: literal(20, None), lambda: literal(1, None))
    yield Row("guidance, our prompt", "steps/s", ours, own, "nine fp32 passes over our text")


def oracle() -> Iterator[Row]:
    planner.cache_clear()
    start = now()
    ours = len(collect(OracleConfig(ENV, STATES, 1, 0.15, 1, 1), seed=0)["train"].states) / (
        now() - start
    )
    env, rng = envs.make(ENV), random.Random(0)
    steps = (step for seed in range(30) for step in trajectory(envs.reset(env, seed), 0.15, rng))
    scenes = list({describe(scene): scene for scene, _ in steps}.values())
    plain = rate(
        lambda: len([Planner(w).optimal_actions(s) for w, s in scenes]), warm_up=lambda: None
    )
    yield Row("oracle", "states/s", ours, plain, "a fresh A* for each distinct state")
