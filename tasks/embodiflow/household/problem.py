"""A task as a planning problem: the few things that matter, and what may be done to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from embodiflow.household.actions import ACTIONS, MAKES, WASHING, graspable, pourable, takes_liquid
from embodiflow.household.binding import Task
from embodiflow.household.choice import Chooser
from embodiflow.household.obstacles import NoPlan
from embodiflow.household.scene import HANDS, POSTURES, Fact, Scene, Step, Thing

Capacity = Callable[[str, str], int]  # How much a seat takes, by the action and the seat's name.

# These are allowed on whatever they suit. Any other action only where the task calls for it.
EVERYDAY = ("GRAB", "OPEN", "CLOSE", "SWITCHON", "SWITCHOFF", "PLUGIN", "TURNTO", "WALK")
RESTING = ("SLEEP", "WAKEUP", "STANDUP")
CLOTHS = ("rag", "sponge", "towel", "washcloth", "paper_towel", "napkin")


@dataclass(frozen=True)
class Problem:
    scene: Scene
    task: Task
    things: tuple[Thing, ...]
    allowed: frozenset[Step]
    notes: frozenset[Fact]  # What the rules need to know beyond the scene's own facts.

    @classmethod
    def of(cls, task: Task, chooser: Chooser, capacity: Capacity) -> "Problem":
        scene = chooser.scene
        allowed = {*task.steps, *(step for fact in task.facts for step in _means(scene, fact))}
        seats = list(_seats(task, chooser, capacity))
        allowed |= {Step("STANDUP"), *seats}
        allowed |= {Step("PUTON", s.things) for s in task.steps if s.action == "PUTOFF"}
        notes = set(_tools(task, allowed, chooser))
        for seat in seats:
            crowd = _crowd(task, scene, seat, capacity) or []
            notes |= {Fact(f"crowds_{seat.action.lower()}", (t, *seat.things)) for t in crowd}

        things = {scene.robot, *scene.held, *task.things}
        things |= {thing for _, objects in (*allowed, *notes) for thing in objects}
        things |= set(_filler(task, chooser))
        if loose := [thing for thing in things if graspable(thing) or thing in scene.held]:
            surface = _surface(task, chooser)
            things |= {surface} if surface else set()
            allowed |= {
                Step("PUTBACK", (t, surface)) if surface else Step("DROP", (t,)) for t in loose
            }
        things |= {outer for thing in things for outer in scene.shut_in(thing)}
        things |= {room for thing in things for room in scene.rooms(thing)}
        allowed |= {Step(a, (t,)) for a in EVERYDAY for t in things if _everyday(scene, a, t)}
        return cls(scene, task, tuple(sorted(things)), frozenset(allowed), frozenset(notes))

    def leftovers(self) -> list[Fact]:
        """What a tidy robot restores: doors that it opened, appliances that it switched off."""
        settled = {each.things[0] for each in self.task.steps if each.things}
        asked = {(fact.predicate, *fact.things) for fact in self.task.facts}
        restored = [
            Fact(state, (thing,))
            for thing in self.things
            for state, opposite in (("CLOSED", "OPEN"), ("ON", "OFF"))
            if self.scene.holds(state, thing)
            and thing not in settled
            and (opposite, thing) not in asked
        ]
        borrowed = set(self.things) - {*self.task.things, *self.scene.held}
        return restored + [Fact("resting", (t,)) for t in sorted(borrowed) if graspable(t)]


def _everyday(scene: Scene, action: str, thing: Thing) -> bool:
    if action == "WALK" and not scene.rooms(thing):
        return False
    return thing != scene.robot and ACTIONS[action].suits(thing)


def _means(scene: Scene, fact: Fact) -> list[Step]:
    """The step that brings a fact about, unless it is an everyday one."""
    predicate, things = fact
    if len(things) == 1:
        makes = predicate in MAKES and ACTIONS[MAKES[predicate]].suits(things[0])
        return [Step(MAKES[predicate], things)] if makes else []
    first, second = things
    if first == scene.robot and predicate == "CLOSE":  # Also from a seat, if it is within reach.
        return [Step("FIND", (second,))]
    if first == scene.robot or predicate not in ("ON", "INSIDE", "CLOSE"):
        return []
    if second == scene.robot:
        return [Step("PUTON", (first,))] if first.has("CLOTHES") else []
    if second.is_room:
        return [Step("DROP", (first,))]
    if predicate != "INSIDE":
        return [Step("PUTBACK", things)]
    pours = pourable(first) and takes_liquid(second) and not second.has("CAN_OPEN")
    return [Step("POUR" if pours else "PUTIN", things)]


def _seats(task: Task, chooser: Chooser, capacity: Capacity) -> Iterator[Step]:
    """Where the robot may sit or lie down. A goal that only says `SITTING` gets a seat too."""
    scene, robot = chooser.scene, chooser.scene.robot

    def usable(actions: list[str], seats: list[Thing] | tuple[Thing, ...]) -> list[Step]:
        steps = (Step(a, (seat,)) for a in actions for seat in seats if ACTIONS[a].suits(seat))
        return [step for step in steps if _crowd(task, scene, step, capacity) is not None]

    yield from (step for step in task.steps if step.action in POSTURES.values())
    postures = [state for state in POSTURES if Fact(state, (robot,)) in task.facts]
    rests = any(step.action in RESTING for step in task.steps)
    either = ["LIE", "SIT"] if Step("SLEEP") in task.steps else ["SIT", "LIE"]
    actions = [POSTURES[state] for state in postures] or either
    named = [f.things[1] for f in task.facts if f.predicate == "ON" and f.things[:-1] == (robot,)]
    for seat in named:
        if not (steps := usable(actions, [seat])[:1]) and not scene.holds("ON", robot, seat):
            how = " or ".join(actions).lower()
            suits = any(ACTIONS[action].suits(seat) for action in actions)
            raise NoPlan(f"the robot cannot {how} on {seat}" + ", which is full" * suits)
        yield from steps
    if not named and (postures or rests):
        for action in actions:
            free = [step.things[0] for step in usable([action], scene.things)]
            if chosen := chooser.best(
                [t for t in free if t.name == "bed" and rests] or free, task.things
            ):
                yield Step(action, (chosen,))
                return


def _crowd(task: Task, scene: Scene, seat: Step, capacity: Capacity) -> list[Thing] | None:
    """What has to be taken off a seat to make room. None if that cannot be done."""
    action, (thing,) = seat
    coming = [f.things[0] for f in task.facts if f.predicate == "ON" and f.things[1:] == (thing,)]
    staying = set(coming) - {scene.robot}
    there = scene.sources("ON", thing)
    excess = max(0, len({*there, *staying}) + 1 - capacity(action, thing.name))
    movable = [each for each in there if graspable(each) and each not in staying]
    return movable[:excess] if excess <= len(movable) else None


def _tools(task: Task, allowed: set[Step], chooser: Chooser) -> Iterator[Fact]:
    """A knife to cut with, something to wipe with, and a sink to wash hands at."""
    scene = chooser.scene
    loose = [thing for thing in scene.things if graspable(thing)]
    for action, things in sorted(allowed):
        if action == "CUT":
            if not (knife := chooser.best((t for t in loose if "knife" in t.name), things)):
                raise NoPlan(f"the scene has no knife to cut {things[0]} with")
            yield Fact("knife", (knife,))
        elif action == "WIPE":
            others = [thing for thing in loose if thing not in things]
            if not (
                cloth := chooser.best([t for t in others if t.name in CLOTHS] or others, things)
            ):
                raise NoPlan(f"the scene has nothing to wipe {things[0]} with")
            yield Fact("cloth", (cloth,))
        elif action in WASHING and (things[0].has("BODY_PART") or things[0] == scene.robot):
            sinks = (t for t in scene.things if t.name == "sink" and not chooser.unknown(t))
            if sink := chooser.best(sinks, task.things):
                yield from (Fact("sink", (sink,)), Fact("needs_sink", things))


def _filler(task: Task, chooser: Chooser) -> list[Thing]:
    """The simulator fills the right hand first, so using the left one takes a second object."""
    scene = chooser.scene
    right, left = ([f for f in task.facts if f.predicate == hand] for hand in HANDS)
    if not left or (right and right[0] not in scene.facts) or scene.targets(HANDS[0], scene.robot):
        return []
    loose = [t for t in scene.things if graspable(t) and t not in task.things]
    small = [thing for thing in loose if not thing.has("SURFACES", "SITTABLE", "BODY_PART")]
    filler = chooser.best([t for t in small if not chooser.unknown(t)] or loose, task.things)
    return [filler] if filler else []


def _surface(task: Task, chooser: Chooser) -> Thing | None:
    """Where to put a thing down to free a hand. With no such place, the robot drops it."""
    surfaces = [
        thing
        for thing in chooser.scene.things
        if thing.has("SURFACES") and not chooser.unknown(thing) and not thing.is_room
        if not thing.has("GRABBABLE", "SITTABLE", "LIEABLE", "CAN_OPEN")
    ]
    return chooser.best([t for t in surfaces if t.name != "floor"] or surfaces, task.things)
