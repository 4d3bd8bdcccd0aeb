"""Which of several things an instruction most likely means."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from embodiflow.household.scene import Scene, Thing
from embodiflow.household.words import Words


class Chooser:
    """Orders things by where they are. `known` lists the ids of those that are known to matter."""

    def __init__(self, scene: Scene, words: Words, known: Collection[int] = ()) -> None:
        self.scene, self.words, self.known = scene, words, known
        mentioned = [thing for thing in scene.things if words.places(thing)]
        self._named_rooms = {thing for thing in mentioned if thing.is_room}
        found = {(thing.name, room) for thing in mentioned for room in scene.rooms(thing)}
        self._mentions = Counter(room for _, room in found)

    def unknown(self, thing: Thing) -> bool:
        return bool(self.known) and thing.id not in self.known

    def elsewhere(self, thing: Thing) -> bool:
        """Whether it is outside every room that the instruction names."""
        return self._named_rooms.isdisjoint(self.scene.rooms(thing))

    def how_many(self, things: Sequence[Thing]) -> int:
        """Of things with one name: those that are known to matter, or as many as the words say."""
        if self.known:
            return sum(not self.unknown(thing) for thing in things)
        here = [thing for thing in things if not self.elsewhere(thing)] or things
        return min(self.words.count(things[0]) or len(here), len(things)) if things else 0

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
