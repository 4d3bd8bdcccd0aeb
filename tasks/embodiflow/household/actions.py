"""The rules of VirtualHome's actions, in PDDL, and the things that each can be done to.

The rules never allow what the simulator refuses. In places they ask for more, as a real home would:
the robot walks up to what it handles, and opens an appliance before it loads it.
"""

from collections.abc import Callable
from typing import NamedTuple

from embodiflow.household.scene import Thing


class Action(NamedTuple):
    """`?x` is its first object and `?y` its second. An action with none has the robot as `?x`."""

    suits: Callable[[Thing], bool]  # Whether a thing can be its first object.
    needs: str
    does: str = ""
    objects: int = 1


def _kind(properties: str, names: str = "") -> Callable[[Thing], bool]:
    return lambda thing: thing.has(*properties.split()) or thing.name in names.split()


def _anything(thing: Thing) -> bool:
    return True


def _object(thing: Thing) -> bool:
    return not thing.is_room


def _turn(old: str, new: str) -> str:
    return f"(not (is_{old} ?x)) (is_{new} ?x)"


CLOSE = "(close robot ?x)"
HELD = "(held ?x)"
FREE_HAND = "(or (right_free) (left_free))"
EXPOSED = "(forall (?c) (not (shut_in ?x ?c)))"
SAME_ROOM = "(exists (?r - room) (and (inside robot ?r) (found_in ?x ?r)))"
SEATED = "(or (is_sitting robot) (is_lying robot))"
LOOK_AWAY = "(forall (?z) (not (facing robot ?z)))"
LET_GO = """(not (held ?x)) (resting ?x) (not (unsteady ?x))
      (not (holds_rh robot ?x)) (when (holds_rh robot ?x) (right_free))
      (not (holds_lh robot ?x)) (when (holds_lh robot ?x) (left_free))"""
# The simulator forgets what a carried thing is in or contains. It is `unsteady` until put down.
PLACE = f"{LET_GO} (close ?x ?y) (close ?y ?x) (when (held ?y) (unsteady ?y))"

graspable = _kind("GRABBABLE", "water child")
pourable = _kind("POURABLE DRINKABLE")
takes_liquid = _kind("RECIPIENT", "hands_both sponge face")
_openable = _kind("CAN_OPEN", "desk window")
_squeezable = _kind(
    "CLOTHES",
    "check cleaning_solution dish_soap food_lemon food_peanut_butter paper rag shampoo soap "
    "sponge tooth_paste towel",
)

_WALK = Action(
    _anything,
    "(standing) (resting ?x) (forall (?z) (not (unsteady ?z)))",
    f"""{LOOK_AWAY} (not (at_sink)) (when (sink ?x) (at_sink))
      (forall (?z) (and (not (close robot ?z)) (when (held ?z) (close robot ?z))
        (when (and (body_part ?z) (not (is_room ?x))) (close robot ?z))))
      (when (not (is_room ?x)) (close robot ?x))
      (forall (?r - room) (and (not (inside robot ?r))
        (when (found_in ?x ?r) (inside robot ?r))))""",
)
_WASH = Action(
    _object, f"{CLOSE} {EXPOSED} (or (not (needs_sink ?x)) (at_sink))", _turn("dirty", "clean")
)
_MOVE = Action(_kind("MOVABLE", "button chair curtain"), f"{CLOSE} {EXPOSED} {FREE_HAND}")
_DROP = Action(
    graspable, HELD, f"{LET_GO}\n      (forall (?r - room) (when (inside robot ?r) (inside ?x ?r)))"
)
_LOOK = Action(_anything, "(facing robot ?x)")
_REST = Action(_anything, SEATED, objects=0)


def _settle(action: str, state: str, suits: str) -> Action:
    """A seat serves once, because the simulator goes on counting the robot among what is on it."""
    return Action(
        _kind(suits),
        f"{CLOSE} (standing) (unused ?x) (forall (?z) (not (crowds_{action} ?z ?x)))",
        f"(not (standing)) (is_{state} robot) (on robot ?x) (not (unused ?x))",
    )


ACTIONS = {
    "WALK": _WALK,
    "RUN": _WALK,
    "FIND": Action(
        _object,
        f"(or {CLOSE} (exists (?z) (and (close robot ?z) (close ?z ?x) (resting ?z))))",
        f"{CLOSE} {LOOK_AWAY}",
    ),
    "TURNTO": Action(_anything, f"(or {CLOSE} {SAME_ROOM})", f"{LOOK_AWAY} (facing robot ?x)"),
    "SIT": _settle("sit", "sitting", "SITTABLE"),
    "LIE": _settle("lie", "lying", "LIEABLE"),
    "STANDUP": Action(
        _anything,
        SEATED,
        "(standing) (not (is_sitting robot)) (not (is_lying robot))\n"
        "      (forall (?z) (not (on robot ?z)))",
        objects=0,
    ),
    "SLEEP": _REST,
    "WAKEUP": _REST,
    "GRAB": Action(
        graspable,
        f"{CLOSE} (resting ?x) (unused ?x) {EXPOSED} {FREE_HAND}",
        """(held ?x) (not (resting ?x)) (close robot ?x)
      (when (right_free) (and (holds_rh robot ?x) (not (right_free))))
      (when (not (right_free)) (and (holds_lh robot ?x) (not (left_free))))
      (forall (?r - room) (not (found_in ?x ?r)))
      (forall (?z) (and (not (on ?x ?z)) (not (on ?z ?x)) (not (inside ?x ?z)) (not (inside ?z ?x))
        (not (close ?x ?z)) (not (close ?z ?x)) (not (facing ?x ?z))
        (not (crowds_sit ?x ?z)) (not (crowds_lie ?x ?z))))""",
    ),
    "PUTBACK": Action(
        graspable,
        f"{HELD} (close robot ?y) (or (not (appliance ?y)) (is_open ?y))",
        f"(on ?x ?y) {PLACE}",
        objects=2,
    ),
    "PUTIN": Action(
        graspable,
        f"{HELD} (close robot ?y) (or (not (has_door ?y)) (is_open ?y))",
        f"(inside ?x ?y) (when (is_closed ?y) (shut_in ?x ?y)) {PLACE}",
        objects=2,
    ),
    "POUR": Action(
        lambda thing: pourable(thing) and graspable(thing),
        f"{HELD} (close robot ?y) (or (not (has_door ?y)) (is_open ?y))",
        """(inside ?x ?y) (when (held ?y) (unsteady ?y)) (when (not (water ?x)) (unsteady ?x))
      (when (water ?x) (and (not (held ?x)) (resting ?x) (not (unused ?x))
        (not (holds_rh robot ?x)) (not (holds_lh robot ?x))))
      (when (and (water ?x) (holds_rh robot ?x)) (right_free))
      (when (and (water ?x) (holds_lh robot ?x)) (left_free))""",
        objects=2,
    ),
    "DROP": _DROP,
    "RELEASE": _DROP,
    "PUTON": Action(_kind("CLOTHES"), HELD, f"(on ?x robot) (not (unused ?x)) {LET_GO}"),
    "PUTOFF": Action(_kind("CLOTHES"), "(on ?x robot)", "(not (on ?x robot))"),
    "OPEN": Action(
        _openable,
        f"{CLOSE} {EXPOSED} {FREE_HAND} (is_closed ?x) (not (is_on ?x))",
        f"{_turn('closed', 'open')} (forall (?z) (not (shut_in ?z ?x)))",
    ),
    "CLOSE": Action(
        _openable,
        f"{CLOSE} (is_open ?x)",
        f"{_turn('open', 'closed')} (forall (?z) (when (inside ?z ?x) (shut_in ?z ?x)))",
    ),
    "SWITCHON": Action(
        _kind("HAS_SWITCH"), f"{CLOSE} (is_off ?x) (not (is_plugged_out ?x))", _turn("off", "on")
    ),
    "SWITCHOFF": Action(_kind("HAS_SWITCH"), f"{CLOSE} (is_on ?x)", _turn("on", "off")),
    "PLUGIN": Action(
        _kind("HAS_PLUG"),
        f"{CLOSE} {FREE_HAND} (is_plugged_out ?x)",
        _turn("plugged_out", "plugged_in"),
    ),
    "PLUGOUT": Action(
        _kind("HAS_PLUG"),
        f"{CLOSE} {FREE_HAND} (is_plugged_in ?x)",
        _turn("plugged_in", "plugged_out"),
    ),
    "WASH": _WASH,
    "RINSE": _WASH,
    "SCRUB": _WASH,
    "WIPE": Action(
        _object, f"{CLOSE} (exists (?z) (and (cloth ?z) (held ?z)))", _turn("dirty", "clean")
    ),
    "CUT": Action(
        lambda thing: thing.has("EATABLE") and thing.has("CUTTABLE"),
        f"{CLOSE} {EXPOSED} {FREE_HAND} (exists (?z) (and (knife ?z) (held ?z)))",
    ),
    "SQUEEZE": Action(_squeezable, f"{CLOSE} {EXPOSED} {FREE_HAND}"),
    "EAT": Action(_kind("EATABLE"), f"{CLOSE} {EXPOSED}"),
    "DRINK": Action(lambda thing: thing.has("DRINKABLE", "RECIPIENT") and graspable(thing), HELD),
    "READ": Action(lambda thing: thing.has("READABLE") and graspable(thing), HELD),
    "TYPE": Action(_kind("HAS_SWITCH", "keyboard"), CLOSE),
    "TOUCH": Action(_object, f"{CLOSE} {EXPOSED}"),
    "GREET": Action(_kind("PERSON"), CLOSE),
    "PUSH": _MOVE._replace(suits=_object),
    "PULL": _MOVE,
    "MOVE": _MOVE,
    "LOOKAT": _LOOK,
    "POINTAT": _LOOK,
    "WATCH": Action(_kind("LOOKABLE"), f"(facing robot ?x) {SAME_ROOM} {EXPOSED}"),
}

WASHING = tuple(name for name, action in ACTIONS.items() if action is _WASH)

# The action that brings each state about. No action makes a thing dirty.
MAKES = {
    "ON": "SWITCHON",
    "OFF": "SWITCHOFF",
    "OPEN": "OPEN",
    "CLOSED": "CLOSE",
    "PLUGGED_IN": "PLUGIN",
    "PLUGGED_OUT": "PLUGOUT",
    "CLEAN": "WASH",
}
