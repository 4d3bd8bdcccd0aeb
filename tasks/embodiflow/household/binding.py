"""From a goal's names to the scene's own things.

A scene may have four lights, and a required action names no object at all, so both take a choice.
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from embodiflow.goals.schema import ACTOR, Atom, Goal
from embodiflow.household.actions import ACTIONS, MAKES, WASHING, graspable, takes_liquid
from embodiflow.household.choice import Chooser
from embodiflow.household.obstacles import NoPlan, obstacle
from embodiflow.household.scene import HANDS, OPPOSITES, RELATIONS, STATES, Fact, Step, Thing

Slot = tuple[str, int]  # A name, and which of the things of that name: the first, the second...
Pattern = tuple[str, tuple[Slot, ...]]  # A condition whose things are still to be chosen.

KNOWN = {"node": ("state", STATES), "edge": ("relation", RELATIONS), "action": ("action", ACTIONS)}
LOOKING = ("LOOKAT", "WATCH", "POINTAT", "TURNTO")
USUAL_OBJECTS = {
    "TYPE": ("keyboard", "laptop"),
    "POUR": ("water",),
    "WATCH": ("television",),
    "LIE": ("bed",),
    **dict.fromkeys(WASHING, ("plate", "bowl", "cup", "hands_both")),
}


class Task(NamedTuple):
    """A goal in one scene: what must hold at the end, and what must be done on the way."""

    facts: tuple[Fact, ...] = ()
    steps: tuple[Step, ...] = ()

    @property
    def conditions(self) -> list[Fact | Step]:
        return [*self.facts, *self.steps]

    @property
    def things(self) -> list[Thing]:
        return sorted({thing for each in self.conditions for thing in each.things})


def readings(goal: Goal) -> Iterator[Goal]:
    """The goal with one alternative chosen for each state and relation, as in `ON|OPEN(oven)`."""
    conditions = [_known_choices(atom) for atom in goal if atom.objects]
    return map(Goal, product(*conditions))


def for_each_meant(goal: Goal, chooser: Chooser) -> Goal:
    """A goal names a kind of thing once, so its conditions are repeated for "the plates".

    That is left to the goal itself wherever it has the name in another role, or twice in one.
    """
    named = {name: _named(name, chooser) for atom in goal for name in atom.objects}
    claims = Counter((atom.objects[0], _claim(atom, named)) for atom in goal)
    settled = {name for atom in goal for name in atom.objects[1:]}
    settled |= {name for (name, _), count in claims.items() if count > 1}
    more: list[Atom] = []
    for name in named.keys() - settled:
        own = [atom for atom in goal if atom.objects[0] == name]

        def can(thing: Thing, atom: Atom) -> bool:
            rests = product(*(named[other] for other in atom.objects[1:]))
            return not all(
                obstacle(chooser.scene, Fact(atom.predicate, (thing, *r))) for r in rests
            )

        able = [thing for thing in named[name] if all(can(thing, atom) for atom in own)]
        more += own * (chooser.how_many(able) - 1)
    return Goal([*goal, *more])


def bind_conditions(goal: Goal, chooser: Chooser) -> Iterator[tuple[Fact, ...]]:
    """Every way to choose things for one of a goal's `readings`, the likeliest first."""
    names = {name for atom in goal for name in atom.objects}
    named = {name: _named(name, chooser) for name in sorted(names)}
    patterns = _patterns(goal, named)
    # The names that leave least choice go first, and then tell where the others should be.
    slots = sorted({s for _, each in patterns for s in each}, key=lambda s: (len(named[s[0]]), s))

    def extend(chosen: dict[Slot, Thing]) -> Iterator[tuple[Fact, ...]]:
        if len(chosen) == len(slots):
            yield tuple(_facts(patterns, chosen))
            return
        slot = slots[len(chosen)]
        taken = {thing for (name, _), thing in chosen.items() if name == slot[0]}
        own = [pattern for pattern in patterns if slot in pattern[1]]
        options = [thing for thing in named[slot[0]] if thing not in taken]
        options.sort(key=lambda t: _misfit(t, _facts(own, chosen | {slot: t}), chosen, chooser))
        for thing in options:
            yield from extend(chosen | {slot: thing})

    return extend({})


def bind_actions(actions: Sequence[Atom], facts: Sequence[Fact], chooser: Chooser) -> list[Task]:
    """The facts with an object for each action. Further tasks hold the runners-up."""
    ways = {atom: _steps(atom, facts, chooser) for atom in dict.fromkeys(actions)}
    if (grab := Atom("GRAB")) in ways:  # What it picks up is what its other actions are for.
        used = {thing for atom, [best, *_] in ways.items() if atom != grab for thing in best.things}
        ways[grab] = _steps(grab, facts, chooser, used)
    options = list(ways.values())
    ranks = range(min(3, max(map(len, options), default=1)))
    return [Task(tuple(facts), tuple(o[min(rank, len(o) - 1)] for o in options)) for rank in ranks]


def _known_choices(atom: Atom) -> list[Atom]:
    word, known = KNOWN[atom.kind]
    if choices := [choice for choice in atom.choices() if choice.predicate in known]:
        return choices
    raise NoPlan(f"the planner knows no {word} {atom.predicate}; it knows {', '.join(known)}")


def _named(name: str, chooser: Chooser) -> list[Thing]:
    scene = chooser.scene
    if name == ACTOR:
        return [scene.robot]
    if by_id := [thing for thing in scene.things if str(thing) == name]:
        return by_id
    exact = [thing for thing in scene.things if thing.name == name]
    if things := exact or [thing for thing in scene.things if chooser.words.means(name, thing)]:
        return chooser.allowed(things)
    raise NoPlan(f"the scene has no {name}")


def _patterns(goal: Goal, named: Mapping[str, list[Thing]]) -> list[Pattern]:
    """A name means one thing, unless its atoms repeat, or ask for what one thing cannot be."""
    for atom, count in Counter(goal).items():
        name = atom.objects[atom.objects[0] == ACTOR and len(atom.objects) == 2]
        if count > len(named[name]):
            raise NoPlan(
                f"{atom} stands {count} times, but the scene has {len(named[name])} {name}"
            )
    claims: Counter[tuple[str, object]] = Counter()
    patterns = []
    for atom in goal:
        about, aspect = _claim(atom, named)
        numbers = [0] * len(atom.objects)
        numbers[about] = claims[atom.objects[about], aspect]
        claims[atom.objects[about], aspect] += 1
        if len(set(atom.objects)) < len(atom.objects):  # ON(box, box) needs two of them.
            numbers[1 - about] = numbers[about] + 1
        pairs = zip(atom.objects, numbers, strict=True)
        patterns.append((atom.predicate, tuple((n, min(i, len(named[n]) - 1)) for n, i in pairs)))
    return patterns


def _claim(atom: Atom, named: Mapping[str, list[Thing]]) -> tuple[int, object]:
    """Which of its objects the atom is about, and the aspect of it that the atom settles."""
    if len(atom.objects) == 1:
        return 0, next(pair for pair in OPPOSITES if atom.predicate in pair)
    if atom.objects[0] == ACTOR:
        return 1, "place" if atom.predicate in HANDS else atom
    places = atom.predicate in ("ON", "INSIDE") and not named[atom.objects[1]][0].is_room
    return 0, "place" if places else atom


def _facts(patterns: Sequence[Pattern], chosen: Mapping[Slot, Thing]) -> list[Fact]:
    """The patterns whose things are all chosen. Being close goes both ways."""
    facts = []
    for predicate, slots in patterns:
        if all(slot in chosen for slot in slots):
            things = [chosen[slot] for slot in slots]
            if predicate == "CLOSE":
                things.sort(key=lambda thing: (thing.name != ACTOR, not graspable(thing)))
            facts.append(Fact(predicate, tuple(things)))
    return facts


def _misfit(
    thing: Thing, facts: list[Fact], chosen: Mapping[Slot, Thing], chooser: Chooser
) -> tuple[object, ...]:
    """An instruction asks for a change, so "the light" is one that is still off.

    What the robot already holds, wears or sits on is the exception: it does not fetch another.
    """
    scene = chooser.scene
    own = [fact for fact in facts if scene.robot in fact.things]
    return (
        sum(bool(obstacle(scene, fact)) for fact in facts),
        chooser.unknown(thing),
        -sum(fact in scene.facts for fact in own if fact.predicate in ("ON", *HANDS)),
        chooser.elsewhere(thing),
        all(fact in scene.facts for fact in facts if fact not in own),
        thing not in scene.held,
        chooser.distance(thing, chosen.values()),
    )


def _steps(
    atom: Atom, facts: Sequence[Fact], chooser: Chooser, used: Container[Thing] = ()
) -> list[Step]:
    """The ways to do one required action, the likeliest first."""
    scene, words = chooser.scene, chooser.words
    actions = [choice.predicate for choice in _known_choices(atom)]
    if bare := [Step(action) for action in actions if not ACTIONS[action].objects]:
        return bare
    if actions[0] in WASHING and chooser.washes_itself():
        return [Step(actions[0], (scene.robot,))]
    in_goal = {thing for fact in facts for thing in fact.things} - {scene.robot}
    present = [t for t in scene.things if t != scene.robot and (scene.rooms(t) or t in scene.held)]

    def misfit(step: Step) -> tuple[object, ...]:
        action, (thing,) = step
        relations = ("FACING",) if action in LOOKING else HANDS
        done = [state for state, means in MAKES.items() if means == action]
        return (
            chooser.unknown(thing),
            thing.is_room and action not in ("WALK", "RUN"),
            thing not in in_goal,
            not words.follows(action, thing),
            thing not in used,
            not any(Fact(relation, (scene.robot, thing)) in facts for relation in relations),
            thing.name not in USUAL_OBJECTS.get(action, ()),
            not words.places(thing),
            any(scene.holds(state, thing) for state in done),
            actions.index(action),
            thing not in scene.held,
            chooser.distance(thing, in_goal),
        )

    steps = [Step(a, (thing,)) for a in actions for thing in present if ACTIONS[a].suits(thing)]
    found = []
    for action, (thing,) in sorted(steps, key=misfit)[:3]:
        if ACTIONS[action].objects == 1:
            found.append(Step(action, (thing,)))
            continue
        takes = [other for other in present if other != thing and _takes(action, other)]
        if target := chooser.best([t for t in takes if t in in_goal] or takes, [thing]):
            found.append(Step(action, (thing, target)))
    if not found:
        raise NoPlan(f"the scene has nothing for the action {atom}")
    return found


def _takes(action: str, thing: Thing) -> bool:
    if action == "POUR":
        return takes_liquid(thing)
    return thing.has("CONTAINERS" if action == "PUTIN" else "SURFACES")
