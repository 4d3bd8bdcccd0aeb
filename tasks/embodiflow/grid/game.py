"""An environment in play: it steps through its wrappers, and is judged beneath them."""

from typing import Any, NamedTuple

from embodiflow.grid import envs
from embodiflow.grid.world import Scene


class Outcome(NamedTuple):
    scene: Scene
    reward: float  # As the wrappers give it.
    won: bool
    ended: bool  # Won or lost, rather than out of time.
    truncated: bool


class Game:
    def __init__(self, env_id: str) -> None:
        self.env = envs.make(env_id)
        self.base = self.env.unwrapped
        self.taken: int | None = None  # The action that reached MiniGrid in the last step, if any.
        self._won, self._last_reward = False, 0.0
        self._base_step = self.base.step
        if self.is_wrapped:
            # A wrapper of ours would hide the attributes that the innermost one reads from `env`.
            self.base.step = self._judged_step

    @property
    def is_wrapped(self) -> bool:
        return self.env is not self.base

    def reset(self, seed: int) -> Scene:
        self._last_reward = 0.0
        return envs.reset(self.env, seed)

    def observation(self) -> dict[str, Any]:
        """MiniGrid's own, whatever a wrapper makes of it."""
        return dict(type(self.base).gen_obs(self.base))  # `envs.make` may have turned it off.

    def step(self, action: int) -> Outcome:
        self.taken, self._won = None, False
        step = self.env.step if self.is_wrapped else self._judged_step
        _, reward, ended, truncated, _ = step(action)
        scene = envs.observe(self.base)
        won = bool(self._won and (ended or truncated))
        # Opening the box that was to be picked up destroys it, and MiniGrid just lets the time run.
        ended = won or ended or not scene.world.targets
        return Outcome(scene, float(reward), won, bool(ended), bool(truncated))

    def _judged_step(self, action: int) -> Any:
        _, reward, ended, _, _ = result = self._base_step(action)
        self.taken = action
        self._won = ended and envs.is_at_target(self.base) and not self._withholds_prize(reward)
        self._last_reward = reward
        return result

    def _withholds_prize(self, reward: float) -> bool:
        """Whether a subclass has a prize for winning, yet paid no more than for any other step.

        That is how it says that the task was failed, as at a decoy goal.
        """
        return bool(reward <= min(0, self._last_reward) and self.base._reward() > 0)
