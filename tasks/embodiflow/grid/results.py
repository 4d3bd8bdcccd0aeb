"""What the kinds that act in a grid have in common."""

from collections.abc import Iterator, Sequence
from typing import Any

from embodiflow.kind import Result

ACTION = {"action": int, "probabilities": list[float]}


def actions(probabilities: Any) -> list[dict[str, Any]]:
    return [{"action": row.index(max(row)), "probabilities": row} for row in probabilities.tolist()]


def episode_id(env: str, seed: int) -> str:
    return f"{env}, seed {seed}"


def successes(model: Any, env: str, seeds: Sequence[int]) -> Iterator[Result]:
    for episode in model.play(env, seeds):
        answer = f"{'won' if episode.success else 'lost'} in {len(episode.actions)} steps"
        id = episode_id(env, episode.seed)
        yield Result(id, 100 * episode.success, answer, "won", {"environment": env})
