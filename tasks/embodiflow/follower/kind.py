"""The instruction follower as a kind of model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from embodiflow.follower.demonstrations import Episodes, read_view
from embodiflow.grid.conditions import conditions
from embodiflow.grid.episodes import Episode
from embodiflow.grid.results import ACTION, actions, successes
from embodiflow.kind import Card, Kind, Result, Row, Signature

NAME = "instruction-follower"


class FollowerKind(Kind):
    signature = Signature(
        {"mission": str, "objects": list[list[int]], "start": list[int], "pose": list[int]}, ACTION
    )
    card = Card(
        "Follows a BabyAI mission from the instruction encoder's vector alone.",
        "It goes to or picks up one object in an 8x8 room that it sees whole, and moves nothing "
        "out of its way.",
        "success",
        "play BabyAI-GoToLocal-v0 --seeds 0:5",
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.follower.model import Follower

        return cls(Follower.load(path))

    def predict(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        rooms, poses = zip(*map(read_view, rows), strict=True)
        vectors = self.model.vectors([row["mission"] for row in rows])
        return actions(self.model.probabilities(rooms, poses, vectors))

    def play(self, env: str, seeds: Sequence[int], say: str | None = None) -> Iterator[Episode]:
        return self.model.play(env, seeds, None if say is None else lambda episode: say)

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
