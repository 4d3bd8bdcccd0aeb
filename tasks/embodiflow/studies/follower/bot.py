"""BabyAI's scripted bot, as MiniGrid ships it. It is given the mission's true structure."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from minigrid.utils.baby_ai_bot import BabyAIBot, DisappearedBoxError

from embodiflow.follower.episodes import Played
from embodiflow.grid.babyai import Level

MAX_LOOKS = 2000


class _Subgoals(list[Any]):
    """In a few layouts the bot replans for ever within one step. It then loses the episode."""

    looks = 0

    def __getitem__(self, index: Any) -> Any:
        self.looks += 1
        if self.looks > MAX_LOOKS:
            raise TimeoutError
        return super().__getitem__(index)


def bot_episodes(env_id: str, seeds: Sequence[int]) -> Iterator[Played]:
    level = Level(env_id)
    for seed in seeds:
        episode = Played(seed, level.reset(seed)["mission"])
        bot = BabyAIBot(level.base)
        bot.stack = _Subgoals(bot.stack)
        with suppress(AssertionError, DisappearedBoxError, TimeoutError):  # It has given up.
            while not level.over:
                bot.stack.looks = 0
                episode.actions.append(int(bot.replan()))
                level.step(episode.actions[-1])
        episode.success = level.won
        yield episode
