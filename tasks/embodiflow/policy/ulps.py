"""The ULPS policy (arXiv 2606.06673): a small actor-critic, mixed with the prior's advice."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from embodiflow.grid.config import View
from embodiflow.grid.episodes import Episode, play
from embodiflow.grid.world import ACTIONS
from embodiflow.learning.job import stable_hash
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import finite
from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.guidance import Adviser
from embodiflow.policy.mixing import RULES, choose, entropy, mixture, with_doubt
from embodiflow.policy.prior import Prior

NAME = "ulps-policy"
FIRST_DOUBT = -2.0  # As a logit: 12%.


class Agent(nn.Module):
    """It starts from random weights, and from an almost uniform policy."""

    def __init__(self, inputs: int, hidden_size: int, learns_weight: bool) -> None:
        super().__init__()
        self.sizes = {"inputs": inputs, "hidden_size": hidden_size}
        self.actor = self._network(len(ACTIONS), gain=0.01)
        self.critic = self._network(1, gain=1.0)
        self.doubt = self._network(1, gain=0.01) if learns_weight else None

    def _network(self, outputs: int, gain: float) -> nn.Module:
        inputs, hidden = self.sizes.values()
        first, second, last = (
            nn.Linear(inputs, hidden),
            nn.Linear(hidden, hidden),
            nn.Linear(hidden, outputs),
        )
        for layer, layer_gain in (first, 1.0), (second, 1.0), (last, gain):
            nn.init.orthogonal_(layer.weight, layer_gain)
            nn.init.zeros_(layer.bias)
        return nn.Sequential(first, nn.Tanh(), second, nn.Tanh(), last)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.actor(features).softmax(-1), self.critic(features)[:, 0]

    def weight(self, features: Tensor, granted: Tensor) -> Tensor:
        if not self.doubt:
            return granted
        return with_doubt(granted, (self.doubt(features)[:, 0] + FIRST_DOUBT).sigmoid())


class Decision(NamedTuple):
    """Everything behind a choice of action: of one state, or of a batch of them."""

    features: Tensor
    prior: Tensor
    agent: Tensor
    granted: Tensor
    weight: Tensor
    mixed: Tensor
    value: Tensor


@dataclass
class UlpsPolicy:
    adviser: Adviser
    agent: Agent
    env: str
    view: View = "full"

    @classmethod
    def create(
        cls,
        prior: Prior,
        guidance: GuidanceConfig,
        hidden_size: int,
        env: str,
        seed: int,
        view: View = "full",
    ) -> "UlpsPolicy":
        torch.manual_seed(seed)
        agent = Agent(prior.head.in_features, hidden_size, guidance.learns_weight)
        return cls(Adviser(prior, guidance), agent, env, view)

    @classmethod
    def load(cls, folder: Path) -> "UlpsPolicy":
        manifest = read_manifest(folder, NAME)
        guidance = GuidanceConfig(**manifest["guidance"])
        agent = Agent(**manifest["agent"], learns_weight=guidance.learns_weight)
        agent.load_state_dict(load_file(folder / "agent.safetensors"))
        adviser = Adviser(Prior.load(folder / "prior"), guidance)
        return cls(adviser, agent, manifest["env"], manifest["view"])

    def save(self, folder: Path, prior: Path) -> None:
        """Save the agent with a copy of the very prior that it was trained with."""
        shutil.copytree(prior, folder / "prior", dirs_exist_ok=True)
        save_file(self.agent.state_dict(), folder / "agent.safetensors")
        write_manifest(
            folder,
            NAME,
            backbone=asdict(self.adviser.prior.backbone),
            env=self.env,
            view=self.view,
            agent=self.agent.sizes,
            guidance=asdict(self.adviser.config),
        )

    def guided(self, **changes: Any) -> "UlpsPolicy":
        """The same models, and the same remembered features, with other guidance."""
        return replace(self, adviser=self.adviser.changed(**changes))

    def untrained(self, seed: int) -> "UlpsPolicy":
        """With the agent that training under that seed started from."""
        torch.manual_seed(seed)
        agent = Agent(**self.agent.sizes, learns_weight=self.adviser.config.learns_weight)
        return replace(self, agent=agent)

    @torch.no_grad()
    def decide(
        self, texts: Sequence[str], progress: float = 1.0, revisits: Sequence[int] | int = 0
    ) -> Decision:
        features, prior = self.adviser.advise(texts)
        agent, value = self.agent(features)
        guidance = self.adviser.config
        granted = RULES[guidance.rule](entropy(prior), progress, torch.tensor(revisits))
        weight = self.agent.weight(features, granted) if guidance.learns_weight else granted
        mixed = finite(mixture(prior, agent, weight))
        return Decision(features, prior, agent, granted, weight, mixed, value)

    def mix(self, texts: list[str], revisits: list[int]) -> list[list[float]]:
        return self.decide(texts, revisits=revisits).mixed.tolist()

    def consider(self, episodes: list[Episode], progress: float = 1.0) -> Tensor:
        """The mixture for each episode's current state. The decision goes into its notes."""
        texts = [episode.text for episode in episodes]
        decision = self.decide(texts, progress, [episode.revisits for episode in episodes])
        for episode, *fields in zip(episodes, *decision, strict=True):
            episode.notes.append(Decision(*fields))
        return decision.mixed

    def play(
        self, env_id: str, seeds: Sequence[int], max_steps: int | None = None, seed: int = 0
    ) -> Iterator[Episode]:
        """`seeds` reset the environment, and `seed` draws the prior's dropout."""

        def act(episodes: list[Episode]) -> list[int]:
            chances = zip(self.consider(episodes).tolist(), episodes, strict=True)
            return [choose(each, episode.text, episode.revisits) for each, episode in chances]

        torch.manual_seed(stable_hash(env_id, seeds[0], seed))
        return play(env_id, seeds, act, max_steps, view=self.view)
