"""Why a condition cannot be met, where that is plain without a search."""

from collections.abc import Sequence
from itertools import combinations

from embodiflow.errors import EmbodiflowError
from embodiflow.household.actions import ACTIONS, MAKES, graspable, pourable
from embodiflow.household.scene import HANDS, OPPOSITES, POSTURES, Fact, Scene, Thing

LACKS = {"ON": "a switch", "OFF": "a switch", "OPEN": "a door or lid", "CLOSED": "a door or lid"}


class NoPlan(EmbodiflowError):
    """The goal cannot be carried out in this scene. The message says why."""


def obstacle(scene: Scene, fact: Fact) -> str:
    """What stands in the way of that fact alone. Empty if nothing does."""
    if fact in scene.facts:
        return ""
    for thing in fact.things:
        if not (scene.rooms(thing) or thing in scene.held or thing.has("BODY_PART")):
            return f"{thing} is in no room, so the robot cannot walk to it"
    if len(fact.things) == 1:
        return _state(scene, fact.predicate, *fact.things)
    first, second = fact.things
    if first == second:
        return f"the scene has only one {first.name}"
    if first == scene.robot:
        return _of_robot(fact.predicate, second)
    if fact.predicate not in ("ON", "INSIDE", "CLOSE"):
        return "no action of the robot brings it about"
    if not (graspable(first) or first in scene.held):
        return f"{first} cannot be picked up"
    if second == scene.robot and not (fact.predicate == "ON" and first.has("CLOTHES")):
        return f"{first} cannot be worn"
    if second.is_room and fact.predicate != "INSIDE":
        return f"{second} is a room, which things can only be INSIDE"
    return ""


def conflict(scene: Scene, facts: Sequence[Fact]) -> str:
    """Two of the facts that exclude each other. Empty if there are none."""
    for a, b in combinations(sorted(set(facts)), 2):
        if not scene.facts.issuperset((a, b)) and _exclusive(scene.robot, a, b):
            return f"{a} and {b} cannot both hold"
    return ""


def _exclusive(robot: Thing, a: Fact, b: Fact) -> bool:
    if len(a.things) == 1 or len(b.things) == 1:
        return a.things == b.things and sorted((a.predicate, b.predicate)) in map(sorted, OPPOSITES)
    if a.things[0] == b.things[0] == robot and a.predicate == b.predicate:
        return a.predicate != "CLOSE"  # One thing a hand, one room, one seat, one direction.
    thing = _placed(robot, a)
    if thing is None or thing != _placed(robot, b):
        return False
    # A thing has one place, except that the robot still holds what it has poured from.
    return not (pourable(thing) and "INSIDE" in (a.predicate, b.predicate))


def _placed(robot: Thing, fact: Fact) -> Thing | None:
    """The thing whose place a relation settles."""
    first, second = fact.things
    if first == robot:
        return second if fact.predicate in HANDS else None
    return first if fact.predicate in ("ON", "INSIDE") and not second.is_room else None


def _state(scene: Scene, state: str, thing: Thing) -> str:
    if state in POSTURES:
        return "" if thing == scene.robot else "only the robot can sit or lie down"
    if state not in MAKES:
        return "no action of the robot brings it about"
    if thing.is_room:
        return f"{thing} is a room"
    if not ACTIONS[MAKES[state]].suits(thing):
        return f"{thing} does not have {LACKS.get(state, 'a plug')}"
    pair = next(pair for pair in OPPOSITES if state in pair)
    if state != "CLEAN" and not any(scene.holds(each, thing) for each in pair):
        return f"the scene does not say whether {thing} is {' or '.join(pair)}"
    return ""


def _of_robot(relation: str, thing: Thing) -> str:
    if relation in HANDS and not graspable(thing):
        return f"{thing} cannot be picked up"
    if relation == "ON" and not thing.has("SITTABLE", "LIEABLE"):
        return f"the robot cannot sit or lie on {thing}"
    if relation == "INSIDE" and not thing.is_room:
        return f"the robot can only be inside a room, and {thing} is not one"
    if relation == "CLOSE" and thing.is_room:
        return f"{thing} is a room, which the robot can only be INSIDE"
    return "no action of the robot brings it about" if relation == "BETWEEN" else ""
