"""Tasks as EAI puts them, made from what VirtualHome's actions do and which objects allow them.

A command's goal is the action's effects, what it needs that still holds afterwards, and the action
itself if it changes nothing. Being near counts only where there is nothing else to say.

The table of actions is model-written, and was written with EAI's goals known: for 217 of EAI's 342
examples, the whole goal is one of its rows. No EAI task family is therefore safely unseen by a
model that trains on these commands.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from embodiflow.goals.schema import ACTOR, Example, Goal

ROOMS = ("bathroom", "bedroom", "dining_room", "home_office", "kitchen", "living_room")
NEAR, HELD, FACED = (f"{relation}({ACTOR}, {{0}})" for relation in ("CLOSE", "HOLDS_RH", "FACING"))


class Thing(NamedTuple):
    properties: Sequence[str]
    aliases: Sequence[str]
    places: Sequence[str]  # Where it is usually found.


class Action(NamedTuple):
    wordings: str
    needs: tuple[str, ...]  # For each object, the properties of which it needs one.
    goal: str
    share: float = 1.0  # Of the commands: more where the goal differs from object to object.


ACTIONS = (
    Action("walk to {0}|go to {0}|run to {0}|find {0}", ("",), NEAR),
    Action("go to {0}|walk into {0}|enter {0}", ("ROOM",), f"INSIDE({ACTOR}, {{0}})", 0.5),
    Action("sit on {0}|sit down on {0}|take a seat on {0}|sit in {0}", ("SITTABLE",),
           f"SITTING({ACTOR}); ON({ACTOR}, {{0}})"),
    Action("lie on {0}|lie down on {0}|lay down in {0}", ("LIEABLE",),
           f"LYING({ACTOR}); ON({ACTOR}, {{0}})"),
    Action("sleep on {0}|sleep in {0}|take a nap on {0}", ("LIEABLE",),
           f"LYING({ACTOR}); ON({ACTOR}, {{0}}); SLEEP", 0.5),
    Action("grab {0}|pick up {0}|take {0}|hold {0}|fetch {0}", ("GRABBABLE",), HELD),
    Action("open {0}", ("CAN_OPEN",), "OPEN({0})"),
    Action("close {0}|shut {0}", ("CAN_OPEN",), "CLOSED({0})"),
    Action("put {0} on {1}|place {0} on {1}|set {0} down on {1}", ("GRABBABLE", "SURFACES"),
           "ON({0}, {1})", 1.5),
    Action("put {0} in {1}|place {0} inside {1}|put {0} into {1}", ("GRABBABLE", "CONTAINERS"),
           "INSIDE({0}, {1})", 1.5),
    Action("pour {0} into {1}|fill {1} with {0}", ("POURABLE", "RECIPIENT"), "INSIDE({0}, {1})"),
    Action("put on {0}|wear {0}", ("CLOTHES",), f"ON({{0}}, {ACTOR})", 0.5),
    Action("switch on {0}|turn on {0}|turn {0} on|start {0}|use {0}", ("HAS_SWITCH",),
           "ON({0})", 5),
    Action("switch off {0}|turn off {0}|turn {0} off|stop {0}", ("HAS_SWITCH",), "OFF({0})", 1.5),
    Action("plug in {0}|plug {0} in", ("HAS_PLUG",), "PLUGGED_IN({0})", 0.5),
    Action("unplug {0}|pull the plug of {0}", ("HAS_PLUG",), "PLUGGED_OUT({0})", 0.5),
    Action("turn to {0}|face {0}", ("",), FACED, 0.5),
    Action("look at {0}|stare at {0}", ("",), f"{FACED}; LOOKAT", 0.5),
    Action("watch {0}", ("LOOKABLE",), f"{FACED}; WATCH"),
    Action("drink {0}|sip {0}", ("DRINKABLE",), f"{HELD}; DRINK", 0.5),
    Action("drink from {0}|sip from {0}", ("RECIPIENT",), f"{HELD}; DRINK", 0.5),
    Action("read {0}|leaf through {0}", ("READABLE",), f"{HELD}; READ"),
    Action("eat {0}|have a bite of {0}", ("EATABLE",), f"{NEAR}; EAT", 0.5),
    Action("cut {0}|slice {0}", ("CUTTABLE",), f"{NEAR}; CUT", 0.5),
    Action("touch {0}|stroke {0}|tap {0}|feel {0}", ("",), f"{NEAR}; TOUCH"),
    Action("move {0}|push {0}|pull {0}", ("MOVABLE",), f"{NEAR}; MOVE", 0.5),
    Action("squeeze {0}|wring out {0}", ("CLOTHES",), f"{NEAR}; SQUEEZE", 0.25),
    Action("greet {0}|say hello to {0}", ("PERSON",), f"{NEAR}; GREET", 0.25),
    Action("wipe {0}|wash {0}|clean {0}", ("SURFACES RECIPIENT CLOTHES",), "CLEAN({0})"),
)  # fmt: skip
# An appliance runs only with its plug in and its door shut.
RUNNING = {"HAS_PLUG": "PLUGGED_IN({0})", "CAN_OPEN": "CLOSED({0})"}


class _Step(NamedTuple):
    wordings: list[str]
    objects: list[str]
    goal: Goal


def tasks(things: Mapping[str, Thing], rng: random.Random) -> Iterator[Example]:
    """Without end. The title is the task, and the description also has steps on the way."""
    things = {**things, **dict.fromkeys(ROOMS, Thing(["ROOM"], [], []))}
    allowing = {
        need: [n for n, t in things.items() if not need or set(need.split()) & set(t.properties)]
        for action in ACTIONS
        for need in action.needs
    }

    def step() -> _Step:
        [action] = rng.choices(ACTIONS, [action.share for action in ACTIONS])
        objects = [rng.choice(allowing[need]) for need in action.needs]
        if len(set(objects)) < len(objects):
            return step()
        atoms = [action.goal]
        if action.goal == "ON({0})":
            atoms += [atom for has, atom in RUNNING.items() if has in things[objects[0]].properties]
        goal = Goal.parse("; ".join(atoms).format(*objects))
        return _Step(action.wordings.split("|"), objects, goal)

    def say(step: _Step, article: str) -> str:
        names = (rng.choice([n, n, *things[n].aliases[:2]]) for n in step.objects)
        return rng.choice(step.wordings).format(*(article + _spoken(name) for name in names))

    while True:
        main, other = step(), step()
        places = [place for name in main.objects for place in things[name].places]
        nearby = rng.sample(places, min(len(places), rng.randrange(4)))
        rooms = rng.sample(ROOMS, rng.randrange(3))
        objects = (ACTOR, *main.objects, *other.objects, *nearby, *rooms)
        lines = [f"walk to the {_spoken(room)}" for room in rooms[:1]]
        lines += [say(each, "the ") for each in [other, main][1 - rng.randrange(2) :]]
        text = " ".join(f"{rng.choice(['I ', ''])}{line}.".capitalize() for line in lines)
        yield Example(text, objects, main.goal, say(main, "").capitalize(), family="task")


def _spoken(name: str) -> str:
    return name.removeprefix("food_").removeprefix("clothes_").replace("_", " ")
