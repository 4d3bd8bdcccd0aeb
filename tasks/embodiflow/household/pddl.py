"""A problem and its domain as PDDL text, which any planner that reads ADL can solve."""

import re
from collections.abc import Iterable, Iterator

from embodiflow.household.actions import ACTIONS
from embodiflow.household.problem import Problem
from embodiflow.household.scene import HANDS, POSTURES, RELATIONS, STATES, Fact, Step, Thing

PREDICATES = (  # Beside the scene's own states and relations. By their number of arguments.
    "standing right_free left_free at_sink",
    "held resting unused unsteady is_room body_part water appliance has_door knife cloth sink "
    "needs_sink",
    "found_in shut_in crowds_sit crowds_lie",
)


def domain(actions: Iterable[str] = ACTIONS) -> str:
    """`may_ACTION` allows a step, `must_ACTION` asks for it, and `did_ACTION` records it."""
    declared = [
        *(f"(is_{state} ?x)" for state in STATES),
        *(f"({relation} ?x ?y)" for relation in RELATIONS),
        *(
            _atom(each, *("?x", "?y")[:count])
            for count, names in enumerate(PREDICATES)
            for each in names.split()
        ),
    ]
    rules = []
    for name in actions:
        action = ACTIONS[name]
        variables = "?x ?y" if action.objects == 2 else "?x"
        declared += [f"({word}_{name} {variables})" for word in ("may", "must")] + [f"(did_{name})"]
        rules.append(
            f"  (:action {name}\n"
            f"    :parameters ({variables})\n"
            f"    :precondition (and (may_{name} {variables}) {action.needs})\n"
            f"    :effect (and (when (must_{name} {variables}) (did_{name}))\n"
            f"      {action.does}))"
        )
    return (
        "(define (domain household)\n"
        "  (:requirements :adl :typing)\n"
        "  (:types room - object)\n"
        "  (:constants robot - object)\n"
        "  (:predicates\n    " + "\n    ".join(declared) + ")\n" + "\n".join(rules) + ")\n"
    ).lower()


def problem(posed: Problem, goals: Iterable[Fact | Step] | None = None) -> str:
    """Its goals are by default those of the task."""
    if goals is None:
        goals = posed.task.conditions
    things = [thing for thing in posed.things if thing != posed.scene.robot]
    objects = [f"{label(posed, t)} - {'room' if t.is_room else 'object'}" for t in things]
    start = sorted({literal(posed, fact) for fact in _start(posed)})
    return (
        "(define (problem task)\n"
        "  (:domain household)\n"
        + _block("(:objects", objects, ")\n")
        + _block("(:init", start, ")\n")
        + _block("(:goal (and", (literal(posed, goal) for goal in goals), ")))\n")
    )


def label(posed: Problem, thing: Thing) -> str:
    """A name that PDDL accepts. The number at its end is the thing's id."""
    if thing == posed.scene.robot:
        return "robot"
    name = re.sub(r"[^a-z0-9]+", "_", thing.name)
    return f"{name if name[0].isalpha() else 'thing' + name}_{thing.id}"


def literal(posed: Problem, condition: Fact | Step) -> str:
    if isinstance(condition, Step):
        return _atom(f"did_{condition.action}")
    predicate, things = condition
    is_state = len(things) == 1 and predicate in STATES
    return _atom("is_" * is_state + predicate, *(label(posed, thing) for thing in things))


def _start(posed: Problem) -> Iterator[Fact]:
    """The scene as the rules see it."""
    scene, robot, held = posed.scene, posed.scene.robot, posed.scene.held
    yield from posed.notes
    for word, steps in (("may", posed.allowed), ("must", posed.task.steps)):
        yield from (Fact(f"{word}_{action}", things or (robot,)) for action, things in steps)
    overall = {
        "standing": not any(scene.holds(state, robot) for state in POSTURES),
        "right_free": not scene.targets(HANDS[0], robot),
        "left_free": not scene.targets(HANDS[1], robot),
    }
    yield from (Fact(predicate, ()) for predicate, true in overall.items() if true)
    asked = [fact for fact in posed.task.facts if fact in scene.facts]
    for thing in posed.things:
        traits = {
            **{state: scene.holds(state, thing) for state in STATES},
            "held": thing in held,
            "resting": thing not in held,
            "unused": True,
            "unsteady": thing in held
            and any(thing in f.things and robot not in f.things and f.things[1:] for f in asked),
            "is_room": thing.is_room,
            "body_part": thing.has("BODY_PART") or thing == robot,
            "water": thing.name == "water",
            "has_door": thing.has("CAN_OPEN"),
            "appliance": {"CAN_OPEN", "HAS_SWITCH", "CONTAINERS"} <= thing.properties
            and (scene.holds("OPEN", thing) or scene.holds("CLOSED", thing)),
        }
        yield from (Fact(predicate, (thing,)) for predicate, true in traits.items() if true)
        yield from (Fact("shut_in", (thing, outer)) for outer in scene.shut_in(thing))
        # Closing a cupboard also shuts in what lies in a box in it.
        within = (Fact("INSIDE", (thing, c)) for c in scene.shut_in(thing))
        yield from (fact for fact in within if fact not in posed.task.facts)
        if len(rooms := scene.rooms(thing)) == 1 and thing not in held:
            yield Fact("found_in", (thing, *rooms))
        relations = (Fact(r, (thing, other)) for r in RELATIONS for other in posed.things)
        yield from filter(scene.facts.__contains__, relations)


def _atom(predicate: str, *arguments: str) -> str:
    return f"({' '.join((predicate.lower(), *arguments))})"


def _block(head: str, lines: Iterable[str], tail: str) -> str:
    return "\n    ".join((f"  {head}", *lines)) + tail
