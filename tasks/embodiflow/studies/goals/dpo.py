"""DPO, as a baseline for CORE."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from embodiflow.goals.config import CoreConfig
from embodiflow.goals.metrics import utility
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import Pool, ranked_pairs, task_shares, with_mistakes
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job


def train_dpo(
    model: GoalInterpreter, pools: Sequence[Pool], config: CoreConfig, beta: float, job: Job
) -> None:
    """A baseline (Rafailov et al., 2023): CORE's pools, pairs and schedule, with DPO's loss."""
    pools = with_mistakes(model, pools, config, job)
    questions = [model.question(*pool) for pool in pools]
    with torch.no_grad():
        start = [scores for part in model.network.scores(questions) for scores in part]

    def loss(row: int, scores: Tensor) -> Tensor:
        (example, pool), answers = pools[row], questions[row].answers
        gains = beta * (scores - start[row]) * scores.new_tensor(list(map(len, answers)))
        best, worse = ranked_pairs(
            [utility(goal, example.goal, config.edge_weight) for goal in pool]
        )
        return -F.logsigmoid(gains[best] - gains[worse]).sum() / max(1, len(worse))

    def losses(batch: list[int], step: int) -> Iterator[Tensor]:
        rows = iter(batch)
        for part in model.network.scores(questions[row] for row in batch):
            yield torch.stack([loss(next(rows), scores) for scores in part]).sum()

    model.network.gradient_checkpointing = config.gradient_checkpointing
    shares = task_shares([example for example, _ in pools], config)
    fit(model.network, range(len(pools)), losses, config, job, shares=shares)
