"""What the registry's pages say about a model and about each version, in Markdown."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class About(NamedTuple):
    purpose: str
    limits: str


_ONE_GRID = "It needs the whole grid to be visible, and knows the one environment that it learned."
ABOUT = {
    "goal-interpreter": About(
        "Turns an instruction and a scene's objects into the conditions to reach.",
        "It is often wrong on tasks that it was not trained on. It can only use states, relations "
        "and actions from its training. It holds its training examples as text.",
    ),
    "action-prior": About("Predicts the optimal action from a grid's state as text.", _ONE_GRID),
    "ulps-policy": About("Plays a grid: a PPO agent that the action prior guides.", _ONE_GRID),
    "instruction-encoder": About(
        "Turns an instruction into a vector that knows who goes where.",
        "Its vectors cannot be compared with those of another version. It learned who goes where "
        "from model-written commands.",
    ),
    "instruction-follower": About(
        "Follows a BabyAI mission from the instruction encoder's vector alone.",
        "It goes to or picks up one object in an 8x8 room that it sees whole, and moves nothing "
        "out of its way.",
    ),
}
_WRITTEN = {"all_f1": "F1", "map_at_r": "MAP@R", "brier": "Brier"} | {
    name: name.upper() for name in ("f1", "ece", "auroc")
}


def label(metric: str) -> str:
    for name, written in _WRITTEN.items():
        metric = metric.replace(f"_{name}", f" {written}")
    return metric.replace("_", " ")


def model_card(name: str) -> str:
    return (
        f"{ABOUT[name].purpose}\n\n"
        f'Load it with `mlflow.pyfunc.load_model("models:/{name}@champion")`. '
        "Move its champion with `embodiflow promote` and `embodiflow rollback`, which test the "
        "version and record who moved it. The tags are embodiflow's own records: leave them."
    )


def version_card(
    name: str, origin: Mapping[str, Any], metrics: Mapping[str, float], headline: Sequence[str]
) -> str:
    """It opens with the headline figures, since a list of versions shows only a few words."""
    base = origin["base_model"]
    stages = origin["stages"].values()
    data = {p: h for s in stages for p, h in s["deps"].items() if p.endswith((".jsonl", ".json"))}
    return "\n".join(
        [
            ", ".join(f"{label(key)} {metrics[key]:.4g}" for key in headline if key in metrics),
            f"\n{ABOUT[name].purpose}",
            f"Trained from `{base['name']}` ({base['revision'] or 'weights included'}).",
            f"The workspace's commit is `{origin['commit']}`.",
            "\n#### Metrics\n",
            *(f"- `{key}`: {value:g}" for key, value in metrics.items()),
            "\n#### Data\n",
            *(f"- `{path}`: `{digest}`" for path, digest in data.items()),
            "\n#### Limits\n",
            ABOUT[name].limits,
        ]
    )
