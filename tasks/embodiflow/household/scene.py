"""A home as VirtualHome describes it: things, their states, and the relations between them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NotRequired, TypedDict

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import ACTOR, EXCLUSIVE, name

HANDS = ("HOLDS_RH", "HOLDS_LH")
POSTURES = {"SITTING": "SIT", "LYING": "LIE"}  # With the action that takes each.
# To VirtualHome, standing is no state of its own.
OPPOSITES = tuple((one.upper(), other.upper()) for one, other, *_ in EXCLUSIVE)
STATES = tuple(state for pair in OPPOSITES for state in pair)
RELATIONS = ("ON", "INSIDE", "CLOSE", "FACING", "BETWEEN", *HANDS)
PROPERTIES = frozenset(  # Those that decide what can be done with a thing.
    "BODY_PART CAN_OPEN CLOTHES CONTAINERS CUTTABLE DRINKABLE EATABLE GRABBABLE HAS_PLUG "
    "HAS_SWITCH LIEABLE LOOKABLE MOVABLE PERSON POURABLE READABLE RECIPIENT SITTABLE "
    "SURFACES".split()
)


class Thing(NamedTuple):
    """One object, room or character. Several may share a name."""

    id: int
    name: str
    properties: frozenset[str]
    is_room: bool

    def has(self, *properties: str) -> bool:
        """Whether it has any of them."""
        return not self.properties.isdisjoint(properties)

    def __str__(self) -> str:
        return f"{self.name}.{self.id}"


class Fact(NamedTuple):
    """A state of one thing, or a relation between two."""

    predicate: str
    things: tuple[Thing, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(map(str, self.things))})"


class Step(NamedTuple):
    """One of VirtualHome's actions, with its objects."""

    action: str
    things: tuple[Thing, ...] = ()

    def to_json(self) -> dict[str, Any]:
        objects = [{"name": thing.name, "id": thing.id} for thing in self.things]
        return {"action": self.action, "objects": objects}

    def __str__(self) -> str:
        return " ".join((self.action, *map(str, self.things)))


@dataclass(frozen=True)
class Scene:
    things: tuple[Thing, ...]  # In the order of their ids.
    facts: frozenset[Fact]

    @classmethod
    def parse(cls, text: bytes, source: str, part: str = "init_graph") -> "Scene":
        """Read a graph's JSON, or that part of an episode's. Errors name `source`."""
        try:
            value = from_json(text.decode("utf-8-sig"))
            graph = value.get(part, value) if isinstance(value, dict) else value
            scene = cls.from_graph(_GRAPH.validate_python(graph))
            scene._check_robot()
        except ValidationError as invalid:
            error = invalid.errors()[0]
            where = ".".join(map(str, error["loc"])) or "the file"
            raise EmbodiflowError(
                f"{source} is not a scene graph: {where}: {error['msg'].lower()}"
            ) from None
        except UnicodeDecodeError:
            raise EmbodiflowError(f"{source} is not a scene graph: save it as UTF-8") from None
        except (ValueError, EmbodiflowError) as error:
            raise EmbodiflowError(f"{source} is not a scene graph: {error}") from None
        return scene

    @classmethod
    def from_graph(cls, graph: "Graph") -> "Scene":
        """Properties, states and relations that the simulator has no rules for are left out."""
        things: dict[int, Thing] = {}
        facts = set()
        for node in graph["nodes"]:
            properties = PROPERTIES.intersection(map(str.upper, node.get("properties") or ()))
            is_room = node.get("category") == "Rooms"
            thing = Thing(node["id"], name(node["class_name"]), properties, is_room)
            if things.setdefault(thing.id, thing) != thing:
                raise ValueError(f"two nodes have the id {thing.id}")
            states = map(str.upper, node.get("states") or ())
            facts |= {Fact(state, (thing,)) for state in states if state in STATES}
        try:
            facts |= {
                Fact(relation, (things[edge["from_id"]], things[edge["to_id"]]))
                for edge in graph["edges"]
                if (relation := edge["relation_type"].upper()) in RELATIONS
            }
        except KeyError as missing:
            raise ValueError(f"an edge names the id {missing}, which no node has") from None
        return cls(tuple(sorted(things.values())), frozenset(facts))

    def to_graph(self) -> "Graph":
        nodes = [
            Node(
                id=thing.id,
                class_name=thing.name,
                category="Rooms" if thing.is_room else None,
                properties=sorted(thing.properties),
                states=[state for state in STATES if (state, (thing,)) in self.facts],
            )
            for thing in self.things
        ]
        pairs = sorted((t[0].id, predicate, t[1].id) for predicate, t in self.facts if len(t) == 2)
        edges: list[Edge] = [{"from_id": a, "relation_type": r, "to_id": b} for a, r, b in pairs]
        return {"nodes": nodes, "edges": edges}

    @cached_property
    def robot(self) -> Thing:
        return next(thing for thing in self.things if thing.name == ACTOR)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted({thing.name for thing in self.things}))

    @property
    def held(self) -> list[Thing]:
        return [thing for hand in HANDS for thing in self.targets(hand, self.robot)]

    def holds(self, predicate: str, *things: Thing) -> bool:
        return Fact(predicate, things) in self.facts

    def targets(self, relation: str, thing: Thing) -> list[Thing]:
        """What `thing` is on or inside, or what it holds."""
        return self._targets.get((relation, thing), [])

    def sources(self, relation: str, thing: Thing) -> list[Thing]:
        """What is on or inside `thing`."""
        return [other for other in self.things if thing in self.targets(relation, other)]

    def containers(self, thing: Thing) -> list[Thing]:
        """Everything that `thing` is inside, directly or not, rooms included."""
        found = list(self.targets("INSIDE", thing))
        for each in found:
            if not each.is_room:
                found += [outer for outer in self.targets("INSIDE", each) if outer not in found]
        return found

    def rooms(self, thing: Thing) -> list[Thing]:
        """As a rule there is one. The robot cannot walk to a thing that has none."""
        if thing.is_room:
            return [thing]
        return _rooms(self.targets("INSIDE", thing)) or _rooms(self.containers(thing))

    def shut_in(self, thing: Thing) -> list[Thing]:
        """The closed containers around `thing`."""
        return [c for c in self.containers(thing) if not c.is_room and self.holds("CLOSED", c)]

    @cached_property
    def _targets(self) -> dict[tuple[str, Thing], list[Thing]]:
        index = defaultdict(list)
        for predicate, things in self.facts:
            if predicate in ("ON", "INSIDE", *HANDS) and len(things) == 2:
                index[predicate, things[0]].append(things[1])
        return {key: sorted(targets) for key, targets in index.items()}

    def _check_robot(self) -> None:
        if ACTOR not in self.names:
            raise ValueError(f"no node has the class_name {ACTOR!r}, which stands for the robot")
        if not self.rooms(self.robot):
            raise ValueError(f"{self.robot} is not INSIDE a node of the category 'Rooms'")
        for hand in HANDS:
            if (count := len(self.targets(hand, self.robot))) > 1:
                raise ValueError(f"{self.robot} has {count} {hand} edges, but a hand holds one")


def _rooms(things: Iterable[Thing]) -> list[Thing]:
    return [thing for thing in things if thing.is_room]


class Node(TypedDict):
    id: int
    class_name: str
    category: NotRequired[str | None]
    properties: NotRequired[list[str] | None]
    states: NotRequired[list[str] | None]


class Edge(TypedDict):
    from_id: int
    relation_type: str
    to_id: int


class Graph(TypedDict):
    nodes: list[Node]
    edges: list[Edge]


_GRAPH = TypeAdapter(Graph)
