import random
from pathlib import Path

import torch

from embodiflow.files import write_json
from embodiflow.grid import envs
from embodiflow.grid.trajectories import WANDER, Split
from embodiflow.grid.walks import Labelled, described
from embodiflow.learning.choices import optimal_mask
from embodiflow.learning.job import Job
from embodiflow.policy.calibration import calibration
from embodiflow.policy.config import PpoConfig
from embodiflow.policy.guidance import Adviser
from embodiflow.policy.mixing import entropy
from embodiflow.policy.prior import Prior
from embodiflow.studies.room.config import RoomStudyConfig

WALKS = 100


def run(
    job: Job, ppo: PpoConfig, room_study: RoomStudyConfig, room: Path, larger: str, results: Path
) -> None:
    """The prior's calibration on states that never trained: in 8x4 rooms, and `larger` ones."""
    prior, rng = Prior.load(room / "prior"), random.Random(job.seed)
    trained = {state.text for state in Split.load(room / "train.json").states}
    groups = {room_study.oracle.env: Split.load(room / "test.json").states}
    for env in larger.split(","):
        new = [state for state in _walked(env, rng) if state.text not in trained]
        groups[env] = rng.sample(new, min(len(new), room_study.oracle.held_out_states))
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


def _walked(env_id: str, rng: random.Random) -> list[Labelled]:
    env = envs.make(env_id)
    walks = (described(envs.reset(env, seed), WANDER, rng) for seed in range(WALKS))
    labels = dict(state for walk in walks for state in walk)
    return [Labelled(*state) for state in labels.items()]


def _judged(probabilities: torch.Tensor, states: list[Labelled], sign: str) -> dict[str, float]:
    top, chosen = probabilities.max(-1, keepdim=True)
    right = optimal_mask([s.actions for s in states], probabilities.shape[1]).gather(1, chosen)
    confidence = 1 - entropy(probabilities) if sign == "entropy" else top[:, 0]
    return calibration(confidence.numpy(), right[:, 0].numpy())
