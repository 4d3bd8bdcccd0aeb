"""The learned policy's two networks, which imitate the teacher."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from embodiflow.follower import senses
from embodiflow.follower.config import FollowerPolicyConfig
from embodiflow.follower.demonstrations import Demonstration
from embodiflow.follower.reading import VERBS
from embodiflow.grid.tasks import Task
from embodiflow.grid.world import ACTIONS
from embodiflow.learning.choices import any_optimal_loss, optimal_mask
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.weights import load_into

NAME = "follower-policy"
SORTS = int(np.prod(senses.SORTS))
SHARPNESS = 10  # It lets grounding grow sure within a short training.
TASKS_PER_STEP = 16


class Grounder(nn.Module):
    """For a task's thing and its anchor, a logit for each sort of cell: a sum over its traits."""

    traits: Tensor

    def __init__(self) -> None:
        super().__init__()
        sorts = torch.cartesian_prod(*map(torch.arange, senses.SORTS)).T
        kinds, *others = (F.one_hot(trait).float() for trait in sorts)
        others[0] *= 1 - kinds[:, :1]  # An unseen cell has no colour.
        self.register_buffer("traits", torch.cat([kinds, *others], 1).T, persistent=False)
        self.weigh = nn.Linear(senses.DESCRIPTION_SIZE, len(self.traits))
        nn.init.zeros_(self.weigh.weight)
        nn.init.zeros_(self.weigh.bias)

    def forward(self, task: Tensor) -> Tensor:
        descriptions = task[..., len(VERBS) :].unflatten(-1, (2, -1))
        return SHARPNESS * self.weigh(descriptions) @ self.traits


class Policy(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size, self.ground = hidden_size, Grounder()
        self.act = nn.Sequential(
            nn.Linear(senses.SIZE, hidden_size),
            nn.ReLU(),
            nn.Linear(hidden_size, hidden_size),
            nn.ReLU(),
            nn.Linear(hidden_size, len(ACTIONS)),
        )

    @classmethod
    def load(cls, folder: Path) -> "Policy":
        policy = cls(read_manifest(folder, NAME)["hidden_size"])
        load_into(policy.state_dict(), folder / "policy.safetensors")
        return policy

    def save(self, folder: Path) -> None:
        write_manifest(folder, NAME, hidden_size=self.hidden_size)
        save_file(self.state_dict(), folder / "policy.safetensors")


def trained_policy(
    demonstrations: Sequence[Demonstration], config: FollowerPolicyConfig, job: Job
) -> Policy:
    """Grounding learns which cells the teacher meant, and the rest what it then did."""
    features, best, meant = [], [], dict[Task, np.ndarray]()
    for demonstration in job.each("demonstration", demonstrations, len(demonstrations)):
        for progress, actions in demonstration.replay():
            task, sensed = progress.left[0][0], senses.Senses(progress.board)
            if task not in meant:  # Each sort is meant (1), is not (0), or has not been met (-1).
                meant[task] = np.full((2, SORTS), -1, np.int8)
            for row, thing in zip(meant[task], (task.thing, task.beside), strict=True):
                row[sensed.sorts] = sensed.meant(thing) if thing else 0
            features.append(sensed.features(task, meant[task] > 0))
            best.append(actions)
    states, optimal = torch.tensor(np.stack(features)), optimal_mask(best, len(ACTIONS))
    tasks = torch.tensor(np.stack([senses.task_vector(task) for task in meant]))
    sorts = torch.tensor(np.stack(list(meant.values())))
    torch.manual_seed(job.seed)
    policy = Policy(config.hidden_size)

    def losses(batch: list[int], step: int) -> Iterator[Tensor]:
        rows, some = torch.tensor(batch), torch.randint(len(tasks), (TASKS_PER_STEP,))
        met = (wanted := sorts[some]) >= 0
        found = policy.ground(tasks[some])[met]
        grounding = F.binary_cross_entropy_with_logits(found, wanted[met].float(), reduction="sum")
        yield any_optimal_loss(policy.act(states[rows]), optimal[rows]).sum() + grounding

    fit(policy, range(len(states)), losses, config, job)
    return policy
