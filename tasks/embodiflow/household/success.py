"""Task success: whether carrying out a predicted goal achieves what the reference goal asks."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from embodiflow.goals.schema import Atom, Example, Goal
from embodiflow.household.benchmark import Benchmark, Reference
from embodiflow.household.binding import bind_conditions, readings
from embodiflow.household.choice import Chooser
from embodiflow.household.obstacles import NoPlan
from embodiflow.household.robot import Outcome, Robot

SCENE_COLUMN = "scene"


def task_success(
    examples: Sequence[Example], goals: Sequence[Goal], benchmark: Benchmark, folder: Path = Path()
) -> list[bool | None]:
    """For each example, whether its predicted goal gets the task done. None if it has no scene.

    Its scene is named in its `scene` column, by a path from `folder` or by an EAI task's id.
    An example from EAI has its own.
    """
    scene_of = lru_cache(maxsize=16)(partial(benchmark.scene, folder=folder))

    def succeeds(example: Example, goal: Goal) -> bool | None:
        own = example.id if example.id in benchmark.tasks else ""
        if not (source := example.column(SCENE_COLUMN) or own):
            return None
        robot = Robot(benchmark, scene_of(source), said(example))
        outcome = robot.pursue(goal)
        if (
            source == own
            and (reference := benchmark.reference(own, robot.scene)).goal == example.goal
        ):
            return achieved(outcome, reference)
        return _achieved_by_name(outcome, example.goal, robot.chooser)

    return [succeeds(example, goal) for example, goal in zip(examples, goals, strict=True)]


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
