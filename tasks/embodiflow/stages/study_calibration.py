import random
from pathlib import Path

import torch

from embodiflow.files import write_json
from embodiflow.grid import envs
from embodiflow.grid.text import describe
from embodiflow.grid.trajectories import WANDER, Labelled, Split, trajectory
from embodiflow.learning.choices import optimal_mask
from embodiflow.learning.job import Job
from embodiflow.policy.calibration import calibration
from embodiflow.policy.config import PpoConfig, RoomStudyConfig
from embodiflow.policy.guidance import Adviser, entropy
from embodiflow.policy.prior import Prior

WALKS = 100


def run(
    job: Job, ppo: PpoConfig, room_study: RoomStudyConfig, room: Path, env: str, results: Path
) -> None:
    """The prior's calibration on states that it never trained on: in 8x4 rooms, and in `env`."""
    prior, rng = Prior.load(room / "prior"), random.Random(job.seed)
    start = envs.reset(envs.make(env), job.seed)
    walked = {
        describe(s): right for _ in range(WALKS) for s, right in trajectory(start, WANDER, rng)
    }
    trained = {state.text for state in Split.load(room / "train.json").states}
    groups = {
        room_study.oracle.env: Split.load(room / "test.json").states,
        env: [Labelled(*state) for state in walked.items() if state[0] not in trained],
    }
    table = {}
    torch.manual_seed(job.seed)
    for name, states in groups.items():
        texts = [state.text for state in states]
        estimates = {
            "deterministic": prior.probabilities(texts),
            "mc dropout": Adviser(prior, ppo.guidance).advise(texts).probabilities,
        }
        table[name] = {"states": len(states)} | {
            f"{estimate}, {sign}": _judged(probabilities, states, sign)
            for estimate, probabilities in estimates.items()
            for sign in ("top probability", "entropy")
        }
    write_json(results, table)


def _judged(probabilities: torch.Tensor, states: list[Labelled], sign: str) -> dict[str, float]:
    top, chosen = probabilities.max(-1, keepdim=True)
    right = optimal_mask([s.actions for s in states], probabilities.shape[1]).gather(1, chosen)
    confidence = 1 - entropy(probabilities) if sign == "entropy" else top[:, 0]
    return calibration(confidence.numpy(), right[:, 0].numpy())
