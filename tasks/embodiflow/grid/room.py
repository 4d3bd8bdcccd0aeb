"""The room of the ULPS paper (arXiv 2606.06673): take the key, open the door, reach the goal.

Importing this module registers it with Gymnasium. `drop` does nothing here.
"""

from typing import Any

import gymnasium
from minigrid.core.grid import Grid
from minigrid.core.mission import MissionSpace
from minigrid.core.world_object import Door, Goal, Key
from minigrid.minigrid_env import MiniGridEnv

MAX_STEPS = 50
KEY_REWARD, DOOR_REWARD, GOAL_REWARD, PENALTY = 0.5, 0.5, 0.2, -0.02


class Room(MiniGridEnv):
    """The goal is a gap in the outer wall, with the door on the square before it."""

    drops = False

    def __init__(self, width: int, height: int, shuffled: bool = False, **options: Any) -> None:
        self.shuffled = shuffled
        mission = MissionSpace(lambda: "use the key to open the door and reach the goal")
        super().__init__(mission, width=width, height=height, max_steps=MAX_STEPS, **options)

    def _gen_grid(self, width: int, height: int) -> None:
        self.grid = Grid(width, height)
        self.grid.wall_rect(0, 0, width, height)
        door, goal = (width - 2, height - 2), (width - 1, height - 2)
        if self.shuffled:
            door, goal = self._rand_elem(_exits(width, height))
        self.door = Door("yellow", is_locked=True)
        self.put_obj(self.door, *door)
        self.put_obj(Goal(), *goal)
        if self.shuffled:
            self.agent_pos = (-1, -1)
            self.place_obj(Key("yellow"))
            self.place_agent()
        else:
            self.put_obj(Key("yellow"), width - 2, 1)
            self.agent_pos, self.agent_dir = (1, 1), 0

    def step(self, action: Any) -> Any:
        held, locked, was_open = self.carrying, self.door.is_locked, self.door.is_open
        taken = self.actions.done if action == self.actions.drop else action
        observation, reward, ended, truncated, info = super().step(taken)
        if action == self.actions.pickup:
            reward = KEY_REWARD if self.carrying is not held else PENALTY
        elif action == self.actions.toggle:
            reward = PENALTY if self.door.is_open == was_open else DOOR_REWARD * locked
        return observation, reward, ended, truncated, info

    def _reward(self) -> float:
        return float(GOAL_REWARD + 1 - self.step_count / self.max_steps)


def _exits(width: int, height: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Each square along the east and south walls, with the piece of wall beside it.

    The other two walls would give the same rooms turned round, which read the same to the agent.
    """
    east = [((width - 2, y), (width - 1, y)) for y in range(1, height - 1)]
    return east + [((x, height - 2), (x, height - 1)) for x in range(1, width - 1)]


for name, options in {
    **{f"{side}x{side}": {"width": side, "height": side} for side in (4, 6, 8)},
    "Random-8x4": {"width": 8, "height": 4, "shuffled": True},
    "Random-8x8": {"width": 8, "height": 8, "shuffled": True},
}.items():
    gymnasium.register(f"ULPS-Room-{name}-v0", f"{__name__}:Room", kwargs=options)
