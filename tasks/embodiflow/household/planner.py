"""Solving a problem with jupyddl: weighted A* with the FF heuristic."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import jupyddl

from embodiflow.household import pddl
from embodiflow.household.actions import ACTIONS
from embodiflow.household.obstacles import NoPlan
from embodiflow.household.problem import Problem
from embodiflow.household.scene import Fact, Step, Thing

# A search gives up after this many states, so that the machine's speed does not decide a result.
MAX_EXPANSIONS = 1000
PREPARING = ("POUR", "CUT", "GRAB", "SQUEEZE", "WASH", "RINSE", "SCRUB", "WIPE", "CLEAN")
ENDING = ("SWITCHOFF", "PLUGOUT", "CLOSE", "WAKEUP", "STANDUP", "PUTOFF", "DROP", "RELEASE")
PLACING = 1

Condition = Fact | Step


class OutOfTime(NoPlan):
    """The time limit ended the search."""


def plan(problem: Problem, deadline: float) -> list[Step]:
    """Steps that carry the task out. `deadline` is a value of `time.monotonic()`."""
    asked = problem.task.conditions
    leftovers = problem.leftovers()
    domain = _domain(frozenset(step.action for step in problem.allowed))
    grounded = jupyddl.ground(domain, jupyddl.parse(pddl.problem(problem, [*asked, *leftovers])))
    steps = _steps(problem, grounded)
    try:
        operators = _solve(problem, grounded, steps, _agenda(problem, leftovers), deadline)
    except OutOfTime:
        raise
    except NoPlan:  # The usual order can lead into a dead end, and tidying up can be impossible.
        operators = _solve(problem, grounded, steps, [asked], deadline)
    return [steps[operator.name] for operator in operators]


def _steps(problem: Problem, grounded: Any) -> dict[str, Step]:
    """By the name of its operator, such as `putin(cup_3,sink_7)`."""
    things = {pddl.label(problem, thing): thing for thing in problem.things}
    steps = {}
    for operator in grounded.operators:
        action, *labels = re.findall(r"[^(),]+", operator.base_name)
        objects = labels[: ACTIONS[action.upper()].objects]
        steps[operator.name] = Step(action.upper(), tuple(things[label] for label in objects))
    return steps


def _agenda(problem: Problem, leftovers: Sequence[Fact]) -> list[list[Condition]]:
    """The conditions in the order of housework, in groups that each take only a small search.

    A goal says nothing of order, yet the dishes go in before the machine is started, and the
    television is on before it is watched.
    """
    robot, facts = problem.scene.robot, problem.task.facts
    supports = {fact.things[1] for fact in facts if len(fact.things) == 2}

    def turn(condition: Condition) -> int:
        word, things = condition
        if word in PREPARING:
            return 0
        if isinstance(condition, Step):
            return 4 if word in ENDING else 3
        return 3 if things[0] == robot else PLACING if len(things) == 2 else 2

    agenda: list[list[Condition]] = []
    for rank, group in groupby(sorted(problem.task.conditions, key=turn), key=turn):
        conditions = list(group)
        if rank <= PLACING:  # Two at a time, one for each hand, and a tray before what goes on it.
            conditions.sort(key=lambda condition: condition.things[0] not in supports)
            agenda += [conditions[start : start + 2] for start in range(0, len(conditions), 2)]
        else:
            agenda.append(conditions)
    return [*agenda[:-1], [*agenda[-1], *leftovers]] if agenda else []


def _solve(
    problem: Problem,
    grounded: Any,
    steps: Mapping[str, Step],
    agenda: Sequence[Sequence[Condition]],
    deadline: float,
) -> list[Any]:
    """Reach each group in turn, and keep the earlier ones."""
    number = {name: index for index, name in enumerate(grounded.facts)}
    state, operators = grounded.init, []
    goals: frozenset[int] = frozenset()
    for group in agenda:
        # A relation that no action changes is compiled away. `obstacle` has seen that it holds.
        literals = (pddl.literal(problem, condition) for condition in group)
        goals |= {number[literal] for literal in literals if literal in number}
        idle = _idle(problem, group)
        useful = [each for each in grounded.operators if idle.isdisjoint(steps[each.name].things)]
        part = replace(grounded, init=state, goals=goals, operators=tuple(useful))
        seconds = max(deadline - time.monotonic(), 1e-6)
        result = jupyddl.solve_task(part, "wastar", "hff", None, MAX_EXPANSIONS, seconds, weight=3)
        if not result.solved:
            if time.monotonic() >= deadline:
                raise OutOfTime("the planner ran out of time")
            raise NoPlan(f"the planner found no way to reach {'; '.join(map(str, group))}")
        for operator in result.plan:
            state = operator.apply(state)
        operators += result.plan
    return _shortened(operators, grounded.init, goals)


def _idle(problem: Problem, group: Sequence[Condition]) -> set[Thing]:
    """The things that are only there to be put somewhere, by another group."""
    scene, facts = problem.scene, problem.task.facts
    placed = {fact.things[0] for fact in facts if len(fact.things) == 2}
    needed = {scene.robot, *scene.held, *(fact.things[-1] for fact in facts)}
    needed |= {thing for each in (*group, *problem.notes) for thing in each.things}
    return placed - needed - {outer for thing in needed for outer in scene.shut_in(thing)}


def _shortened(operators: list[Any], state: frozenset[int], goals: frozenset[int]) -> list[Any]:
    """Without detours: drop a step, and those that relied on it, if goals hold."""
    kept = []
    while operators:
        first, *operators = operators
        end, rest = state, []
        for operator in operators:
            if operator.applicable(end):
                end = operator.apply(end)
                rest.append(operator)
        if goals <= end:
            operators = rest
        else:
            kept.append(first)
            state = first.apply(state)
    return kept


@lru_cache(maxsize=64)
def _domain(actions: frozenset[str]) -> Any:
    """Only the actions that a problem allows, because grounding takes most of the time."""
    return jupyddl.parse(pddl.domain(sorted(actions)))
