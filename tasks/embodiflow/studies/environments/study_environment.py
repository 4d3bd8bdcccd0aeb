from pathlib import Path

from embodiflow.files import write_json
from embodiflow.grid.trajectories import Split
from embodiflow.policy.evaluation import Record, expert_steps
from embodiflow.policy.ulps import UlpsPolicy


def run(model: Path, data: Path, results: Path) -> None:
    """Play the held-out layouts of the environment in which the usual stages trained a policy."""
    policy, played = UlpsPolicy.load(model), {}
    for name in ("validation", "test"):
        split = Split.load(data / f"{name}.json")
        experts = expert_steps(split.env, split.seeds, policy.view)
        record = Record.of(policy.play(split.env, split.seeds), experts)
        played[name] = {"starts": len(split.seeds)} | record.metrics()
    write_json(results, {"train_states": len(Split.load(data / "train.json").states), **played})
