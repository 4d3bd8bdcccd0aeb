"""The instruction follower: a policy that knows its mission only as a task vector.

The vector picks out the objects that the mission is about. A map of those and of the obstacles,
in the agent's frame, gives 64 features, and the vector is joined to them to choose the action.
"""

import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.encoder.commands import COLORS
from embodiflow.encoder.missions import OBJECT_TYPES, Mission
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.follower.config import FollowerConfig
from embodiflow.follower.demonstrations import (
    OBJECTS,
    SIDE,
    Demonstration,
    Episodes,
    Pose,
    Room,
    look,
    pose,
)
from embodiflow.grid.episodes import Episode, play
from embodiflow.grid.world import PICKUP
from embodiflow.learning.choices import any_optimal_loss, likeliest_unless, optimal_mask
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job, stable_hash
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.measures import Measure
from embodiflow.learning.runtime import finite
from embodiflow.learning.weights import load_into

NAME = "instruction-follower"
FEATURES, ACTIONS = 64, PICKUP + 1
REACH = SIDE - 2  # The furthest that a wall can be from the agent.
VIEW = 2 * REACH + 1
TRAITS = len(OBJECT_TYPES) + len(COLORS) + 4

Wording = Callable[[Episode], str]


def _mlp(*sizes: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def _relative(places: Tensor, poses: Tensor) -> tuple[Tensor, Tensor]:
    """How far ahead and to the right each place is, from each row's pose."""
    east, south = (places - poses[:, None, :2]).unbind(-1)
    dx, dy = torch.tensor([[1, 0], [0, 1], [-1, 0], [0, -1]])[poses[:, 2], :, None].unbind(1)
    return east * dx + south * dy, south * dx - east * dy


class Network(nn.Module):
    def __init__(self, vector_size: int, hidden_size: int) -> None:
        super().__init__()
        self.sizes = {"vector_size": vector_size, "hidden_size": hidden_size}
        self.describe = _mlp(vector_size, hidden_size, TRAITS + 1)
        self.see = _mlp(2 * VIEW**2, hidden_size, hidden_size, FEATURES)
        self.act = _mlp(FEATURES + vector_size, hidden_size, ACTIONS)

    def forward(
        self, objects: Tensor, starts: Tensor, poses: Tensor, vectors: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The logits of the actions, and of each object's being a target."""
        places, present = objects[..., :2], objects[..., 0] > 0
        ahead, right = _relative(places, starts)
        sides = torch.stack([ahead > 0, ahead < 0, right > 0, right < 0, present], -1)
        kinds, colors = (
            F.one_hot(objects[..., 2], len(OBJECT_TYPES)),
            F.one_hot(objects[..., 3], len(COLORS)),
        )
        wanted = (torch.cat([kinds, colors, sides], -1) * self.describe(vectors)[:, None]).sum(-1)

        def drawn(cells: Tensor, values: Tensor) -> Tensor:
            ahead, right = _relative(cells, poses)
            index = (ahead + REACH) * VIEW + right + REACH
            return torch.zeros(len(poses), VIEW**2).scatter_add(1, index, values.expand_as(index))

        floor = drawn(torch.cartesian_prod(*[torch.arange(1, SIDE - 1)] * 2), torch.ones(()))
        # The best match stands out fully, even if an unfamiliar wording makes all of them weak.
        chances = wanted.sigmoid() * present
        targets = chances / chances.amax(1, keepdim=True).clamp_min(1e-6)
        maps = [floor - drawn(places, present.float()), 3 * drawn(places, targets)]
        features = self.see(torch.cat(maps, 1))
        return self.act(torch.cat([features, vectors], 1)), wanted


def _tensors(rooms: Sequence[Room]) -> tuple[Tensor, Tensor]:
    padded = [[*room.objects, *[(0, 0, 0, 0)] * (OBJECTS - len(room.objects))] for room in rooms]
    return torch.tensor(padded), torch.tensor([room.start for room in rooms])


@dataclass
class Follower:
    encoder: InstructionEncoder
    network: Network

    @classmethod
    def create(cls, encoder: InstructionEncoder, hidden_size: int, seed: int) -> "Follower":
        torch.manual_seed(seed)
        return cls(encoder, Network(encoder.size, hidden_size))

    @classmethod
    def load(cls, folder: Path) -> "Follower":
        network = Network(**read_manifest(folder, NAME)["network"])
        load_into(network.state_dict(), folder / "network.safetensors")
        return cls(InstructionEncoder.load(folder / "encoder"), network)

    def save(self, folder: Path, encoder: Path) -> None:
        """Save the network with a copy of the very encoder that it was trained with."""
        shutil.copytree(encoder, folder / "encoder", dirs_exist_ok=True)
        save_file(self.network.state_dict(), folder / "network.safetensors")
        write_manifest(
            folder, NAME, backbone=asdict(self.encoder.backbone), network=self.network.sizes
        )

    @torch.no_grad()
    def probabilities(
        self, rooms: Sequence[Room], poses: Sequence[Pose], vectors: Tensor
    ) -> Tensor:
        logits, _ = self.network(*_tensors(rooms), torch.tensor(poses), vectors)
        return finite(logits).softmax(-1)

    def vectors(self, missions: Sequence[str]) -> Tensor:
        return torch.tensor(self.encoder.embed(missions))

    def play(
        self, env_id: str, seeds: Sequence[int], wording: Wording | None = None
    ) -> Iterator[Episode]:
        """`wording` gives what the follower is told. By default, that is the mission as it is."""
        told: dict[int, Tensor] = {}

        def act(episodes: list[Episode]) -> list[int]:
            if not episodes[0].actions:
                texts = [wording(e) if wording else e.env.mission for e in episodes]
                told.update(zip((e.seed for e in episodes), self.vectors(texts), strict=True))
            rooms = [look(e.env, pose(*e.scenes[0].state[:2])) for e in episodes]
            poses = [pose(*e.scenes[-1].state[:2]) for e in episodes]
            vectors = torch.stack([told[e.seed] for e in episodes])
            return likeliest_unless(
                self.probabilities(rooms, poses, vectors), [e.revisits for e in episodes]
            )

        torch.manual_seed(stable_hash(env_id, seeds[0]))
        return play(env_id, seeds, act)

    def success(self, held_out: Episodes, wording: Wording | None = None) -> Measure:
        played = (e for env_id in held_out.envs for e in self.play(env_id, held_out.seeds, wording))
        return Measure.mean([100 * episode.success for episode in played])


def reworded(split: str) -> Wording:
    return lambda e: Mission.parse(e.env.mission).wordings(random.Random(e.seed), split)[0]


def shuffled() -> Wording:
    """The control: each episode is told the mission of the one before it."""
    missions = ["go to the red ball"]

    def previous(episode: Episode) -> str:
        missions.append(episode.env.mission)
        return missions.pop(0)

    return previous


def train_follower(
    follower: Follower, demonstrations: Sequence[Demonstration], config: FollowerConfig, job: Job
) -> None:
    """Imitate the oracle's actions, and its choice of targets, under many wordings of a mission."""
    rng = random.Random(job.seed)
    texts = [
        Mission.parse(each.mission).wordings(rng)[0]
        if rng.random() < config.reworded
        else each.mission
        for each in demonstrations
    ]
    vectors, (objects, starts) = follower.vectors(texts), _tensors([d.room for d in demonstrations])
    targets = torch.tensor(
        [d.targets + [False] * (OBJECTS - len(d.targets)) for d in demonstrations]
    )
    owners = torch.tensor([number for number, d in enumerate(demonstrations) for _ in d.steps])
    poses = torch.tensor([place for d in demonstrations for place, _ in d.steps])
    optimal = optimal_mask([actions for d in demonstrations for _, actions in d.steps], ACTIONS)

    def losses(batch: list[int], step: int) -> Iterator[Tensor]:
        own = owners[rows := torch.tensor(batch)]
        noisy = vectors[own] + config.noise * torch.randn(len(batch), vectors.shape[1])
        logits, wanted = follower.network(objects[own], starts[own], poses[rows], noisy)
        choice = F.binary_cross_entropy_with_logits(wanted, targets[own].float(), reduction="sum")
        yield any_optimal_loss(logits, optimal[rows]).sum() + choice

    fit(follower.network, range(len(owners)), losses, config, job)
