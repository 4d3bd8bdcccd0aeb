"""The action prior and the policy as kinds of model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from embodiflow.grid.conditions import conditions
from embodiflow.grid.episodes import Episode
from embodiflow.grid.results import ACTION, actions, episode_id, successes
from embodiflow.grid.trajectories import Split
from embodiflow.grid.world import ACTIONS
from embodiflow.kind import Answering, Card, Exports, Kind, Result, Row, Signature
from embodiflow.policy.rows import SIGNATURE, answers

NAME = "ulps-policy"
_LIMITS = "It knows the one environment that it learned."


class _StateKind(Kind):
    signature = Signature({"state": str}, ACTION)
    exports = Exports(
        ("gymnasium", "minigrid", "numpy", "onnxruntime"), ("int8", "int8-blocks", "fp32")
    )

    @staticmethod
    def task(validation: Path) -> str:
        return Split.load(validation).env


class PriorKind(_StateKind):
    card = Card("Predicts an expert's action from a grid's state as text.", _LIMITS, "accuracy")

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.policy.prior import Prior

        return cls(Prior.load(path))

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        from embodiflow.policy.export import write_prior

        write_prior(path, folder, precision)

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        from embodiflow.policy.export import ExportedPrior

        return cls(ExportedPrior(folder))

    def predict(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        return actions(self.model.probabilities([row["state"] for row in rows]))

    @staticmethod
    def measure(model: Answering, data: Path) -> Iterator[Result]:
        states = Split.load(data).states
        replies = model.predict([{"state": state.text} for state in states])
        for (text, optimal), reply in zip(states, replies, strict=True):
            answer, right = ACTIONS[reply["action"]], " or ".join(ACTIONS[a] for a in optimal)
            score = 100 * (reply["action"] in optimal)
            yield Result(text, score, answer, right, {"optimal action": right})

    @staticmethod
    def trained_on(data: Path) -> list[str]:
        return [state.text for state in Split.load(data).states]

    @staticmethod
    def conditions(validation: Path) -> str:
        return conditions(validation, as_text=True)


class PolicyKind(_StateKind):
    signature = SIGNATURE
    card = Card(
        "Plays a grid: a PPO agent that the action prior guides.",
        _LIMITS,
        "success",
        "play {task} --seeds 0:5 --gif episode.gif",
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.policy.ulps import UlpsPolicy

        return cls(UlpsPolicy.load(path))

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        from embodiflow.policy.export import write_policy

        write_policy(path, folder, precision)

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        from embodiflow.policy.export import ExportedPolicy

        return cls(ExportedPolicy(folder))

    def predict(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        return answers(self.model.mix, self.model.view, rows)

    def play(self, env: str, seeds: Sequence[int], say: str | None = None) -> Iterator[Episode]:
        return self.model.play(env, seeds)

    @staticmethod
    def measure(model: Any, data: Path) -> Iterator[Result]:
        split = Split.load(data)
        return successes(model, split.env, split.seeds)

    @staticmethod
    def trained_on(data: Path) -> list[str]:
        split = Split.load(data)
        return [episode_id(split.env, seed) for seed in split.seeds]

    @staticmethod
    def conditions(validation: Path) -> str:
        return conditions(validation)
