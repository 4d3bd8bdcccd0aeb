"""A BabyAI level in play. An agent gets its observations, and the rest is for judging it."""

import io
from contextlib import redirect_stdout
from typing import Any

from minigrid.envs.babyai.core import verifier

from embodiflow.grid import envs
from embodiflow.grid.tasks import GO, OPEN_DOOR, PICK_UP, PUT, Description, Mission, Task

_VERBS = {verifier.GoToInstr: GO, verifier.PickupInstr: PICK_UP, verifier.OpenInstr: OPEN_DOOR}


class Level:
    """It steps through the environment's wrappers, and is seen and judged beneath them."""

    def __init__(self, env_id: str) -> None:
        self.id = env_id
        self._make()
        if not envs.has_missions(self.env):
            raise envs.unsupported(self.env, "it is not a BabyAI level")
        self.won = self.over = self.timed_out = False

    def reset(self, seed: int) -> dict[str, Any]:
        if self.env is not self.base:  # A wrapper may remember earlier episodes.
            self._make()
            self.env.action_space.seed(seed)
            self.base.action_space.seed(seed)
        with redirect_stdout(io.StringIO()):  # Some releases print each layout that they discard.
            self.env.reset(seed=seed)
        self.won = self.over = self.timed_out = False
        return self._observe()

    def step(self, action: int) -> tuple[dict[str, Any], float]:
        """The observation and the reward."""
        _, reward, ended, truncated, _ = self.env.step(action)
        self.over = bool(ended or truncated or self.won)
        self.timed_out = bool(truncated and not ended)
        return self._observe(), float(reward)

    def true_mission(self) -> Mission:
        """What the level will check. It labels training data, and the follower never gets it."""
        return self._stages(self.base.instrs)

    def _make(self) -> None:
        self.env = envs.make(self.id)
        self.base = self.env.unwrapped
        self._base_step, self.base.step = self.base.step, self._judged_step

    def _judged_step(self, action: int) -> Any:
        _, reward, ended, _, _ = result = self._base_step(action)
        self.won = bool(ended and reward > 0)
        return result

    def _observe(self) -> dict[str, Any]:
        return dict(type(self.base).gen_obs(self.base))  # `envs.make` may have turned it off.

    def _stages(self, instruction: Any) -> Mission:
        if isinstance(instruction, verifier.SeqInstr):
            first, second = self._stages(instruction.instr_a), self._stages(instruction.instr_b)
            if isinstance(instruction, verifier.AndInstr):
                return [first[0] + second[0]]
            return (
                second + first if isinstance(instruction, verifier.AfterInstr) else first + second
            )
        if isinstance(instruction, verifier.PutNextInstr):
            return [
                [Task(PUT, _described(instruction.desc_move), _described(instruction.desc_fixed))]
            ]
        for kind, verb in _VERBS.items():
            if isinstance(instruction, kind):
                return [[Task(verb, _described(instruction.desc))]]
        raise envs.unsupported(self.env, f"its mission is a {type(instruction).__name__}")


def _described(thing: Any) -> Description:
    return Description(*(part and str(part) for part in (thing.type, thing.color, thing.loc)))
