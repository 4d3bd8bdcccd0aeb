"""PPO on the mixture of prior and agent. The guidance rule is all that differs between methods."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor, nn

from embodiflow.grid.episodes import Episode, play
from embodiflow.learning.job import Job, stable_hash
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.mixing import entropy, mixture
from embodiflow.policy.ulps import Agent, Decision, UlpsPolicy

MAX_GRADIENT_NORM = 0.5


class Batch(NamedTuple):
    features: Tensor
    prior: Tensor
    granted: Tensor  # The weight that the rule gave the agent.
    action: Tensor
    probability: Tensor  # Of that action, when it was taken.
    advantage: Tensor
    target: Tensor
    exemplary: Tensor  # Whether the step lay on the way to a win, outside any loop.


def train_ppo(
    policy: UlpsPolicy,
    seeds: Sequence[int],
    config: PpoConfig,
    job: Job,
    watch: Callable[[list[Episode]], bool | None] = lambda episodes: None,
) -> None:
    """`watch` sees the episodes of each update, and ends training early by returning true."""
    optimizer = torch.optim.Adam(
        policy.agent.parameters(), config.learning_rate, eps=1e-5, fused=True
    )
    done = 0
    if saved := job.resume():
        policy.agent.load_state_dict(saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        policy.adviser.restore(saved["adviser"])
        done = saved["step"]

    def state() -> dict[str, object]:
        weights, adviser = policy.agent.state_dict(), policy.adviser.memory()
        return {
            "step": done,
            "weights": weights,
            "optimizer": optimizer.state_dict(),
            "adviser": adviser,
        }

    while done < config.episodes:
        torch.manual_seed(seed := stable_hash(job.seed, done))
        count = min(config.episodes_per_update, config.episodes - done)
        actor = partial(_sample, policy, done / config.episodes)
        layouts = random.Random(seed).choices(seeds, k=count)
        episodes = list(play(policy.env, layouts, actor, config.max_steps, view=policy.view))
        batch = _gather(policy, episodes, config)
        loss = _update(policy.agent, optimizer, batch, config)
        done += count
        point = {
            "success": 100 * fmean(episode.success for episode in episodes),
            "return": fmean(sum(episode.rewards) for episode in episodes),
            "weight": fmean(note.weight for episode in episodes for note in episode.notes),
        }
        job.log(done, **point, steps=len(batch.action) / count, loss=loss)
        job.progress("episode", done, config.episodes, **point)
        job.checkpoint(state, last=done == config.episodes)
        if watch(episodes):
            break


def _sample(policy: UlpsPolicy, progress: float, episodes: list[Episode]) -> list[int]:
    return policy.consider(episodes, progress).multinomial(1)[:, 0].tolist()


def advantages(
    rewards: Sequence[float], values: Sequence[float], last_value: float, gamma: float, lam: float
) -> list[float]:
    """GAE over one episode. `last_value` is 0 if it ended, and the critic's if it timed out."""
    found, running, next_value = [], 0.0, last_value
    for reward, value in zip(reversed(rewards), reversed(values), strict=True):
        running = reward + gamma * next_value - value + gamma * lam * running
        found.append(running)
        next_value = value
    return found[::-1]


@torch.no_grad()
def _gather(policy: UlpsPolicy, episodes: list[Episode], config: PpoConfig) -> Batch:
    gains = []
    for episode in episodes:
        last = 0.0
        if episode.timed_out:
            last = float(policy.agent(policy.adviser.features([episode.text]))[1])
        values = [float(note.value) for note in episode.notes]
        gains += advantages(episode.rewards, values, last, config.gamma, config.gae_lambda)
    notes = (note for episode in episodes for note in episode.notes)
    seen = Decision(*map(torch.stack, zip(*notes, strict=True)))
    action = torch.tensor([action for episode in episodes for action in episode.actions])
    exemplary = torch.tensor([e.success and step for e in episodes for step in e.direct_steps()])
    advantage = torch.tensor(gains)
    normalised = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
    probability = seen.mixed.gather(1, action[:, None])[:, 0]
    return Batch(
        seen.features,
        seen.prior,
        seen.granted,
        action,
        probability,
        normalised,
        advantage + seen.value,
        exemplary,
    )


def ppo_loss(
    agent: Tensor, value: Tensor, weight: Tensor, batch: Batch, config: PpoConfig
) -> Tensor:
    """PPO's loss, plus imitation of the direct way through the episodes that were won.

    Where the prior is sure the agent's weight is near zero, and so is its policy gradient.
    Imitation is how it learns there. A learned weight moves to whichever was right more often.
    """

    def of_action(probabilities: Tensor) -> Tensor:
        return probabilities.gather(1, batch.action[:, None])[:, 0].clamp_min(1e-12)

    ratio = of_action(mixture(batch.prior, agent, weight)) / batch.probability
    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
    imitation = (
        of_action(agent).log() + of_action(mixture(batch.prior, agent.detach(), weight)).log()
    )
    losses = (
        -config.policy_weight * torch.minimum(ratio * batch.advantage, clipped * batch.advantage)
        + config.value_weight * (value - batch.target) ** 2
        - config.entropy_weight * entropy(agent) * math.log(agent.shape[-1])
        - config.distill_weight * batch.exemplary * imitation
    )
    return losses.mean()


def _update(
    agent: Agent, optimizer: torch.optim.Optimizer, batch: Batch, config: PpoConfig
) -> float:
    losses = []
    for _ in range(config.epochs):
        for rows in torch.randperm(len(batch.action)).split(config.batch_size):
            part = Batch(*(column[rows] for column in batch))
            weight = agent.weight(part.features, part.granted)
            probabilities, value = agent(part.features)
            loss = ppo_loss(probabilities, value, weight, part, config)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), MAX_GRADIENT_NORM, foreach=True)
            optimizer.step()
            losses.append(loss.item())
    return fmean(losses)
