"""The instruction follower as a kind of model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from embodiflow.follower.episodes import Episodes, Played, play
from embodiflow.follower.rows import SIGNATURE, answer
from embodiflow.grid.conditions import conditions
from embodiflow.grid.results import successes
from embodiflow.kind import Card, Exports, Kind, Result, Row

NAME = "instruction-follower"


class FollowerKind(Kind):
    signature = SIGNATURE
    card = Card(
        "Reads a BabyAI mission through the instruction encoder, and carries it out from "
        "MiniGrid's 7x7 view.",
        "Its understanding is learned, from model-written wordings in English. A scripted planner "
        "makes the moves, unless a request asks for the learned policy.",
        "success",
        "play BabyAI-GoToLocal-v0 --seeds 0:5",
    )
    exports = Exports(
        ("gymnasium", "minigrid", "numpy", "onnxruntime", "tokenizers"), ("int8-blocks", "fp32")
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.follower.model import FollowerModel

        return cls(FollowerModel.load(path).follower())

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        from embodiflow.follower.export import write

        write(path, folder, precision)

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        from embodiflow.follower.export import load

        return cls(load(folder))

    def predict(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        return [answer(self.model, row) for row in rows]

    def play(self, env: str, seeds: Sequence[int], say: str | None = None) -> Iterator[Played]:
        return play(env, seeds, self.model.player, say)

    @staticmethod
    def measure(model: Any, data: Path) -> Iterator[Result]:
        held_out = Episodes.load(data)
        for env in held_out.envs:
            yield from successes(model, env, held_out.seeds)

    @staticmethod
    def task(validation: Path) -> str:
        return ", ".join(sorted(Episodes.load(validation).envs))

    @staticmethod
    def conditions(validation: Path) -> str:
        return conditions(validation)
