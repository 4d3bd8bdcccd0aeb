"""From the prior's and the agent's probabilities to an action. This file needs only numpy.

Training differentiates the same arithmetic, so an `Array` is either NumPy's or torch's.
"""

import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any


def entropy(probabilities: Array) -> Array:
    """From 0 for a certain choice to 1 for a uniform one."""
    least = probabilities.clip(min=1e-12)
    logs = np.log(least) if isinstance(least, np.ndarray) else least.log()
    return -(probabilities * logs).sum(-1) / math.log(probabilities.shape[-1])


# The agent's weight, from the prior's entropy, the share of training that is done, and how often
# the episode has been in this state before. Coming back to a state shows that the prior was wrong,
# so `returns` halves the prior's weight each time.
RULES: dict[str, Callable[[Array, float, Array], Array]] = {
    "entropy": lambda h, progress, revisits: h,
    "returns": lambda h, progress, revisits: 1 - (1 - h) * 0.5**revisits,
    "half": lambda h, progress, revisits: 0 * h + 0.5,
    "decay": lambda h, progress, revisits: 0 * h + progress,
    "prior": lambda h, progress, revisits: 0 * h,
    "agent": lambda h, progress, revisits: 0 * h + 1,
}


def with_doubt(granted: Array, doubt: Array) -> Array:
    """What the rule grants the agent, and the share of the rest that it has learned to take."""
    return granted + (1 - granted) * doubt


def mixture(prior: Array, agent: Array, weight: Array) -> Array:
    """The distribution that actions are drawn from, and that PPO's ratio is taken on."""
    return (1 - weight[:, None]) * prior + weight[:, None] * agent


def choose(probabilities: list[float], text: str, revisits: int) -> int:
    """How the policy acts in service: the likeliest action, but a drawn one in a state seen before.

    Always taking the likeliest would turn a mistake into an endless loop. The draw depends on the
    arguments alone, so an episode goes the same way in any batch and through any server.
    """
    if not revisits:
        return probabilities.index(max(probabilities))
    return random.Random(f"{text} {revisits}").choices(range(len(probabilities)), probabilities)[0]
