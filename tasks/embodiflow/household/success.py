"""Task success: whether carrying out a predicted goal achieves what the reference goal asks."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from embodiflow.goals.schema import SCENE_COLUMN, Atom, Example, Goal
from embodiflow.household.benchmark import Benchmark, Reference
from embodiflow.household.binding import bind_conditions, readings
from embodiflow.household.choice import Chooser
from embodiflow.household.obstacles import NoPlan
from embodiflow.household.robot import Outcome, Robot


def task_success(
    examples: Sequence[Example], goals: Sequence[Goal], benchmark: Benchmark, folder: Path = Path()
) -> list[bool | None]:
    """For each example, whether its predicted goal gets the task done. None if it has no scene.

    Its scene is named in its `scene` column, by a path from `folder` or by an EAI task's id.
    An example from EAI has its own.
    """
    scene_of = lru_cache(maxsize=16)(partial(benchmark.scene, folder=folder))

    def succeeds(example: Example, goal: Goal) -> bool | None:
        given = example.column(SCENE_COLUMN)
        source = given or (example.id in benchmark.tasks and example.id)
        if not source or not may_have_scene(example):
            return None
        robot = Robot(benchmark, scene_of(source), said(example))
        # A user's own id may happen to be that of a task, but then the goals differ.
        is_task = source == example.id and source in benchmark.tasks
        own = benchmark.reference(source, robot.scene) if is_task else None
        if own and set(own.goal) == set(example.goal):
            return achieved(robot.pursue(goal), own)
        return _achieved_by_name(robot.pursue(goal), example.goal, robot.chooser) if given else None

    return [succeeds(example, goal) for example, goal in zip(examples, goals, strict=True)]


def may_have_scene(example: Example) -> bool:
    """A `scene` column may also be a mere label, such as `kitchen`."""
    return bool(re.fullmatch(r"\d+_\d|.+\.json", example.column(SCENE_COLUMN) or example.id))


def said(example: Example) -> str:
    return f"{example.title} {example.instruction}"


def achieved(outcome: Outcome, reference: Reference) -> bool:
    """The strict check. An outcome's plan has only steps that the simulator accepted.

    Every state and relation has to hold at the end, for the very things that the reference names,
    and every required action has to be in the plan.
    """
    return outcome.after.facts.issuperset(reference.facts) and _did(outcome, reference.actions)


def _achieved_by_name(outcome: Outcome, wanted: Goal, chooser: Chooser) -> bool:
    """A name stands for a thing that the plan handled, or else for the likeliest of that name.

    So a light that was on anyway, in another room, does not pass for the one to switch on.
    """
    if not wanted:
        return not outcome.plan
    handled = {thing.id for step in outcome.plan for thing in step.things}
    chooser = Chooser(chooser.scene, chooser.words, handled)
    actions = tuple(atom for atom in wanted if not atom.objects)
    try:
        bound = (next(bind_conditions(reading, chooser)) for reading in readings(wanted))
        return any(achieved(outcome, Reference(facts, actions)) for facts in bound)
    except NoPlan:
        return False


def _did(outcome: Outcome, actions: Sequence[Atom]) -> bool:
    done = {Atom(step.action) for step in outcome.plan}
    return all(done.intersection(action.choices()) for action in actions)
