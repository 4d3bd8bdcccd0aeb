"""Which of several things an instruction most likely means."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import copy

from embodiflow.household.actions import WASHING, graspable
from embodiflow.household.obstacles import NoPlan
from embodiflow.household.scene import Scene, Thing
from embodiflow.household.words import Words

# An instruction may name one of these rooms in a home that has none.
USUAL_ROOMS = "attic balcony basement bathroom bedroom cellar garage garden kitchen porch".split()
BODY_PARTS = "face feet_both hair hands_both".split()  # A scene need not have nodes for them.


class Chooser:
    """Orders things by where they are. `known` lists the ids of those that are known to matter."""

    def __init__(self, scene: Scene, words: Words, known: Collection[int] = ()) -> None:
        self.scene, self.words, self.known = scene, words, known
        mentioned = [thing for thing in scene.things if words.places(thing)]
        rooms = {thing for thing in mentioned if thing.is_room}
        self._excepted = set(filter(words.excepts, rooms))
        self._named_rooms = rooms - self._excepted
        usual = (Thing(-1, name, frozenset(), is_room=True) for name in USUAL_ROOMS)
        self._lacking = {
            room
            for room in usual
            if words.places(room)
            and not any(room.name in each.name or words.means(room.name, each) for each in rooms)
        }
        found = {(thing.name, room) for thing in mentioned for room in scene.rooms(thing)}
        self._mentions = Counter(room for _, room in found)

    def bringing_to(self, places: Collection[str]) -> "Chooser":
        """A room to which things have to go says nothing of where they are now."""
        chooser = copy(self)
        chooser._named_rooms = {
            room for room in self._named_rooms if not any(self.words.means(p, room) for p in places)
        }
        return chooser

    def allowed(self, things: list[Thing]) -> list[Thing]:
        """Of things with one name, those that are where the instruction says.

        What can be carried may have been moved, so it is also looked for in other rooms.
        """
        first, rooms = things[0], self.scene.rooms
        if self.known or first.is_room:
            return things
        if not (left := [thing for thing in things if self._excepted.isdisjoint(rooms(thing))]):
            raise NoPlan(f"every {first.name} is in a room that the instruction leaves out")
        said = self.words.whereabouts(first, self._named_rooms | self._lacking)
        there = [thing for thing in left if said.intersection(rooms(thing))]
        foreign = [room for room in said if room.name not in first.name]  # Unlike a garage door's.
        if foreign and not there and not graspable(first):
            raise NoPlan(f"the scene has no {first.name} in the {min(foreign).name}")
        return there or left

    def washes_itself(self) -> bool:
        """Whether the words ask to wash a part of the body for which the scene has no node."""
        lacking = set(BODY_PARTS).difference(self.scene.names)
        parts = [Thing(-1, name, frozenset({"BODY_PART"}), is_room=False) for name in lacking]
        words, verbs = self.words, (*WASHING, "CLEAN")
        # In "wash the hand towel", the name of a thing goes on after the part's.
        named = {at for thing in self.scene.things for span in words.places(thing) for at in span}
        parts = [part for part in parts if named.isdisjoint(s.stop for s in words.places(part))]
        return any(words.follows(verb, part, within=2) for verb in verbs for part in parts)

    def unknown(self, thing: Thing) -> bool:
        return bool(self.known) and thing.id not in self.known

    def elsewhere(self, thing: Thing) -> bool:
        """Whether it is outside every room that the instruction names."""
        return self._named_rooms.isdisjoint(self.scene.rooms(thing))

    def how_many(self, things: Sequence[Thing]) -> int:
        """Of things with one name: those that are known to matter, or as many as the words say."""
        if self.known:
            return sum(not self.unknown(thing) for thing in things)
        if not things:
            return 0
        if (count := self.words.count(things[0])) and count > len(things):
            raise NoPlan(f"{count} are asked for, but the scene has {len(things)} {things[0].name}")
        return count or len([thing for thing in things if not self.elsewhere(thing)] or things)

    def distance(self, thing: Thing, beside: Iterable[Thing]) -> tuple[int, ...]:
        """Least for a thing that is with `beside`, with what is mentioned, and easy to get at."""
        scene = self.scene
        rooms = set(scene.rooms(thing))
        others = [other for other in beside if other != scene.robot]
        return (
            not (rooms or thing.has("BODY_PART") or thing in scene.held),
            -sum(not rooms.isdisjoint(scene.rooms(other)) for other in others),
            -max((self._mentions[room] for room in rooms), default=0),
            len(scene.shut_in(thing)),
            rooms.isdisjoint(scene.rooms(scene.robot)),
            -sum(scene.holds("CLOSE", other, thing) for other in (scene.robot, *others)),
            thing.id,
        )

    def best(self, things: Iterable[Thing], beside: Collection[Thing]) -> Thing | None:
        """The handiest of the things that the robot can get to."""
        return min(
            (thing for thing in things if self.scene.rooms(thing) or thing in self.scene.held),
            key=lambda t: (self.unknown(t), not self.words.places(t), self.distance(t, beside)),
            default=None,
        )
