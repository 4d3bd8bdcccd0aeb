"""Carrying a goal out: bind its names, plan, and run the plan in the simulator."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from embodiflow.goals.schema import ACTOR, Answer, Atom, Goal
from embodiflow.household import planner
from embodiflow.household.benchmark import Benchmark
from embodiflow.household.binding import (
    Task,
    bind_actions,
    bind_conditions,
    for_each_meant,
    readings,
)
from embodiflow.household.choice import Chooser
from embodiflow.household.obstacles import NoPlan, conflict, obstacle
from embodiflow.household.problem import Problem
from embodiflow.household.scene import Fact, Scene, Step
from embodiflow.household.words import Words

TIME_LIMIT = 10.0  # Seconds of search for one goal.
BINDINGS = 4  # How many choices of things are tried for one goal.
CONFIDENT = 0.3  # The probability that an alternative needs to stand in for the best goal.
DECLINED = "the interpreter declined the instruction"


@dataclass(frozen=True)
class Outcome:
    """What came of a goal. If it has a `reason`, nothing was done."""

    goal: Goal
    before: Scene = field(repr=False)
    after: Scene = field(repr=False)
    plan: list[Step] = field(default_factory=list)
    reason: str = ""
    problem: Problem | None = field(default=None, repr=False)
    passed_over: tuple["Outcome", ...] = ()  # Likelier goals, which had no plan.

    @property
    def success(self) -> bool:
        return not self.reason

    def changes(self) -> tuple[list[Fact], list[Fact]]:
        """The facts that the plan added and removed, except those that follow from walking."""
        asked = self.problem.task.facts if self.problem else ()

        def notable(fact: Fact) -> bool:
            carried = fact.things[-1].is_room and fact.things[0] != self.before.robot
            return fact in asked or not (carried or fact.predicate in ("CLOSE", "FACING"))

        before, after = self.before.facts, self.after.facts
        return sorted(filter(notable, after - before)), sorted(filter(notable, before - after))

    def to_json(self) -> dict[str, Any]:
        added, removed = self.changes()
        return {
            "goal": self.goal.to_json(),
            "plan": [step.to_json() for step in self.plan],
            "success": self.success,
            "reason": self.reason or None,
            "added": list(map(str, added)),
            "removed": list(map(str, removed)),
            "passed_over": [
                {"goal": o.goal.to_json(), "reason": o.reason} for o in self.passed_over
            ],
        }


class Robot:
    """The robot in one scene. The instruction's words tell apart things that share a name.

    `known` holds the ids of the things that the task concerns, where a benchmark gives them away.
    """

    def __init__(
        self,
        benchmark: Benchmark,
        scene: Scene,
        instruction: str = "",
        known: Collection[int] = (),
        time_limit: float = TIME_LIMIT,
    ) -> None:
        self.scene, self.simulator, self.time_limit = scene, benchmark.simulator, time_limit
        self.chooser = Chooser(scene, Words(instruction, benchmark.aliases), known)

    def obey(self, answer: Answer, confident: float = CONFIDENT) -> Outcome:
        """Carry out the interpreter's goal or, if that has no plan, a confident alternative."""
        if not answer.goal:
            reason = ": ".join(filter(None, (DECLINED, answer.why)))
            return Outcome(Goal(), self.scene, self.scene, reason=reason)
        others = [goal for goal, chance in answer.alternatives if goal and chance >= confident]
        failed: list[Outcome] = []
        for goal in (answer.goal, *others):
            if (outcome := self.pursue(goal)).success:
                return replace(outcome, passed_over=tuple(failed))
            failed.append(outcome)
        return failed[0]

    def pursue(self, goal: Goal) -> Outcome:
        """Carry out a goal whose names still have to be matched with things."""
        return self.achieve(goal, self._bindings(goal))

    def achieve(self, goal: Goal, bindings: Iterable[Sequence[Fact]]) -> Outcome:
        """The first binding that has a plan. If none has, the reason is the likeliest one's."""
        deadline = time.monotonic() + self.time_limit
        actions = [atom for atom in goal if not atom.objects]
        failures = []
        try:
            for task in islice(self._tasks(actions, bindings), BINDINGS):
                if (outcome := self._attempt(goal, task, deadline)).success:
                    return outcome
                failures.append(outcome)
        except NoPlan as error:
            failures.append(Outcome(goal, self.scene, self.scene, reason=str(error)))
        return failures[0]

    def _bindings(self, goal: Goal) -> Iterator[Sequence[Fact]]:
        places = {name for atom in goal if ACTOR not in atom.objects for name in atom.objects[1:]}
        chooser = self.chooser.bringing_to(places)
        meant = (for_each_meant(each, chooser) for each in islice(readings(goal), BINDINGS))
        each = [bind_conditions(reading, chooser) for reading in meant]
        yield from map(next, each)  # Every reading's best, before any runner-up.
        yield from each[0]

    def _tasks(self, actions: list[Atom], bindings: Iterable[Sequence[Fact]]) -> Iterator[Task]:
        for facts in bindings:
            yield from bind_actions(actions, facts, self.chooser)

    def _attempt(self, goal: Goal, task: Task, deadline: float) -> Outcome:
        scene, problem = self.scene, None
        try:
            for fact in task.facts:
                if reason := obstacle(scene, fact):
                    raise NoPlan(f"{fact} is out of reach: {reason}")
            if reason := conflict(scene, task.facts):
                raise NoPlan(reason)
            problem = Problem.of(task, self.chooser, self.simulator.capacity)
            run = self.simulator.run(scene, planner.plan(problem, deadline))
            if run.error:
                raise NoPlan(f"the simulator refused the plan: {run.error}")
            if unmet := [fact for fact in task.facts if fact not in run.scene.facts]:
                raise NoPlan(f"in the simulator, the plan does not bring about {unmet[0]}")
        except NoPlan as error:
            return Outcome(goal, scene, scene, reason=str(error), problem=problem)
        return Outcome(goal, scene, run.scene, run.steps, problem=problem)
