"""A scripted agent that plans on the agent's own map, and explores what it has not seen.

    teach(known, Task(PICK_UP, Description("box", "purple")))  # The equally good actions.

Its choice depends on the map and the task alone, so it can label any state that a learner reaches.
It takes a shortest route to its next subgoal: the target, or a thing in the way, or a key, or a
place to free its hands, or else the nearest view of something unseen.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from embodiflow.grid.agent_map import BOX, AgentMap
from embodiflow.grid.board import Board, Cells, Poses
from embodiflow.grid.tasks import ENTER, GO, OPEN_DOOR, PICK_UP, Description, Task
from embodiflow.grid.world import DROP, FORWARD, PICKUP, TOGGLE

DELIVERING, DIRECT, CLEARING, EXPLORING = range(4)  # The kinds of plan, most urgent first.


class Plan(NamedTuple):
    actions: list[int]  # Each starts a shortest route to the subgoal.
    steps: int
    urgency: int = DIRECT


def teach(known: AgentMap, *tasks: Task) -> list[int]:
    """The best next actions for tasks that may be done in any order; none if there is no way."""
    chosen = choose(Board(known), tasks)
    return chosen[1].actions if chosen else []


def choose(board: Board, tasks: Iterable[Task]) -> tuple[Task, Plan] | None:
    """The task to work on, and the plan for it."""
    plans = [(task, plan) for task in tasks if (plan := _Planner(board, task).plan())]
    # The steps of a longer plan jump from subgoal to subgoal, so they would make it waver.
    return min(
        plans,
        key=lambda each: (each[1].urgency, each[1].steps * (each[1].urgency <= DIRECT)),
        default=None,
    )


class _Planner:
    def __init__(self, board: Board, task: Task) -> None:
        self.board, self.task, self.holding = board, task, board.known.holding
        self.things = task.thing.cells(board)
        self.anchors = task.beside.cells(board) if task.beside else 0
        self.keep_free = board.beside(self.things | self.anchors) if task.beside else 0

    def plan(self) -> Plan | None:
        if self.task.beside:
            plan = self._put(self.task.beside)
        else:
            plan = self._act() or self._explore(self.task.thing)
        return plan or self._open_a_box()

    def _act(self) -> Plan | None:
        board, verb, things = self.board, self.task.verb, self.things
        if verb == PICK_UP:
            plan = self._fetch(things)
        elif verb == OPEN_DOOR:
            # A door that is open already has to be closed first.
            toggles = [board.facing(things & board.closed), board.facing(things & ~board.locked)]
            plan = self._route(board.waves(toggles), TOGGLE)
            plan = plan or self._clear(board.beside(things & ~board.locked))
            plan = plan or self._unlock(things & board.locked, board.locked)
        else:
            # Going to a thing counts only after an action, so this one keeps it in front.
            last = PICKUP if verb == GO and board.front & board.doors else FORWARD
            plan = self._face(things, last) or self._clear(board.beside(things))
        if verb != ENTER and self.task.thing.is_held(board) and not (plan and plan.steps <= 1):
            return self._drop([]) or plan
        return plan

    def _put(self, anchor: Description) -> Plan | None:
        board = self.board
        spots = board.beside(self.anchors) & (board.empty | board.items)
        way = self._face(spots & board.empty, DROP, DELIVERING) or self._clear(spots)
        if self.task.thing.is_held(board):
            return way or self._explore(anchor)
        # It takes the thing along only while the way on needs no free hands.
        if not way and not self._views(board.unseen & anchor.region(board)) & board.on(board.reach):
            way = self._explore(anchor)
        if way and way.urgency >= CLEARING:
            return way
        if fetch := self._fetch(self.things):
            return fetch if way else fetch._replace(urgency=EXPLORING)
        return self._explore(self.task.thing)

    def _explore(self, wanted: Description) -> Plan | None:
        board = self.board
        for unseen in dict.fromkeys([board.unseen & wanted.region(board), board.unseen]):
            views, last, ends = self._views(unseen), TOGGLE, 0
            if unseen == board.unseen and self.holding:
                ends = board.facing(board.fitting_held_key(board.locked))
            elif unseen == board.unseen:
                locks = board.locked & board.beside(board.reach)
                ends, last = board.facing(board.keys_to(locks)), PICKUP
            plan = self._route(board.waves([views | ends]), last)
            if plan := plan or self._clear(board.under(views)):
                return plan._replace(urgency=EXPLORING)
        return None

    def _views(self, unseen: Cells) -> Poses:
        board = self.board
        return board.looking_at(unseen) & board.on(board.passable | board.items | board.locked)

    def _open_a_box(self) -> Plan | None:
        """When nothing else is left, a key may be inside a box."""
        board = self.board
        boxes = board.kinds[BOX] & ~self.things & ~self.anchors
        return self._face(boxes, TOGGLE, EXPLORING) if board.locked else None

    def _fetch(self, things: Cells, locks: Cells = -1) -> Plan | None:
        board = self.board
        if not things & board.beside(board.reach):
            return self._clear(board.beside(things), locks)
        if self.holding:
            return self._drop([board.facing(things)])
        return self._face(things, PICKUP)

    def _clear(self, goals: Cells, locks: Cells = -1) -> Plan | None:
        """Deal with the first of the fewest obstacles between the agent and the goal cells."""
        board = self.board
        if not goals:
            return None
        locks &= board.locked
        near = board.beside(board.reach)
        usable = sum(
            doors
            for color in board.colors
            if (doors := locks & color) and (board.keys_to(doors) or board.fitting_held_key(doors))
        )
        for obstacles in dict.fromkeys([board.items, board.items | usable]):
            beyond = board.flood(goals & board.passable, board.passable)
            while ring := (goals | board.beside(beyond)) & obstacles & ~beyond:
                if first := ring & near:
                    plan = self._fetch(first & board.items) or self._unlock(first & usable, locks)
                    if plan:
                        return plan._replace(urgency=CLEARING)
                    break
                beyond = board.flood(beyond | ring, board.passable)
        return None

    def _unlock(self, doors: Cells, locks: Cells) -> Plan | None:
        """`locks` are the locked doors that the way to a key may lead through."""
        board, others = self.board, locks & ~doors
        if not doors:
            return None
        if not doors & board.beside(board.reach):
            return self._clear(board.beside(doors), others)
        doors &= board.beside(board.reach)
        plan = self._face(board.fitting_held_key(doors), TOGGLE) or self._fetch(
            board.keys_to(doors), others
        )
        return plan and plan._replace(urgency=CLEARING)

    def _drop(self, then: list[Poses]) -> Plan | None:
        """Free its hands at the least cost to the route on to `then`."""
        board = self.board
        for spots in board.out_of_the_way & ~self.keep_free, board.empty:
            drops = board.facing(spots)
            ends = self._turning_off(board.waves(then), drops) if then else [drops]
            if plan := self._route(board.waves(ends), DROP):
                return plan
        return None

    def _turning_off(self, waves: Iterable[Poses], drops: Poses) -> Iterator[Poses]:
        """The poses from which the route turns, so that a thing in front would not block it."""
        for wave in waves:
            drops &= ~wave
            yield self.board.turned(wave) & drops

    def _face(self, cells: Cells, last: int, urgency: int = DIRECT) -> Plan | None:
        plan = self._route(self.board.waves([self.board.facing(cells)]), last) if cells else None
        return plan and plan._replace(urgency=urgency)

    def _route(self, waves: Iterable[Poses], last: int) -> Plan | None:
        """`last` is the action at the route's end."""
        route = self.board.route(waves)
        return route and Plan(route.actions or [last], route.steps)
