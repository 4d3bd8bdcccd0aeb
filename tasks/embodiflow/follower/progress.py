"""How far a mission has got, judged from the agent's own map by BabyAI's rules."""

from collections.abc import Mapping
from typing import Any

from embodiflow.grid.agent_map import AgentMap, Thing
from embodiflow.grid.board import Board
from embodiflow.grid.tasks import GO, OPEN_DOOR, PICK_UP, Mission, Task


class Progress:
    def __init__(self, known: AgentMap, mission: Mission) -> None:
        self.known, self.board = known, Board(known)
        self.left = mission  # What is still to do.

    def update(self, action: int, observation: Mapping[str, Any]) -> None:
        known = self.known
        front, held = known.front, known.holding
        faced = known.at(front)
        known.update(action, observation)
        self.board = Board(known)
        changed = known.front == front and known.at(front) != faced
        # One action can end a stage and the next one too.
        while self.left:
            if stage := [task for task in self.left[0] if not self._is_done(task, held, changed)]:
                self.left = [stage, *self.left[1:]]
                return
            self.left = self.left[1:]

    def _is_done(self, task: Task, held: Thing | None, changed: bool) -> bool:
        """`held` is what it held before the action, which may have `changed` the cell in front."""
        board = self.board
        if task.verb == PICK_UP:
            return not held and task.thing.is_held(board)
        if not (task.verb == GO or changed) or not board.front & task.thing.cells(board):
            return False
        if task.beside:
            return bool(held and board.front & board.beside(task.beside.cells(board)))
        return task.verb != OPEN_DOOR or not board.front & (board.closed | board.locked)
