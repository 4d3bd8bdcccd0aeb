"""The real simulator, and a small flat in which things are awkward."""

import json

import pytest

from embodiflow.goals.config import FetchConfig
from embodiflow.goals.schema import Goal
from embodiflow.household.benchmark import Benchmark
from embodiflow.household.robot import Robot
from embodiflow.household.scene import Scene
from embodiflow.params.files import read_section

# Each line: id, name, properties, states, and then where it is.
FLAT = """
1 kitchen | | |
2 bedroom | | |
3 character | | | INSIDE 2
10 table | SURFACES | | INSIDE 1
11 freezer | CAN_OPEN CONTAINERS HAS_SWITCH HAS_PLUG | CLOSED ON PLUGGED_IN | INSIDE 1
12 cupboard | CAN_OPEN CONTAINERS | CLOSED | INSIDE 1
13 box | CAN_OPEN CONTAINERS GRABBABLE | CLOSED | INSIDE 1, INSIDE 12
14 toaster | HAS_SWITCH HAS_PLUG | OFF PLUGGED_OUT | INSIDE 1, ON 10
15 sink | CONTAINERS RECIPIENT | DIRTY | INSIDE 1
16 light | HAS_SWITCH | OFF | INSIDE 1
17 light | HAS_SWITCH | OFF | INSIDE 2
18 light | HAS_SWITCH | ON | INSIDE 2
20 cup | GRABBABLE RECIPIENT MOVABLE | DIRTY | INSIDE 1, ON 10
21 cup | GRABBABLE RECIPIENT MOVABLE | CLEAN | INSIDE 1, INSIDE 12
22 milk | GRABBABLE POURABLE DRINKABLE | | INSIDE 1, INSIDE 11
23 water | POURABLE DRINKABLE | | INSIDE 1, INSIDE 15
24 apple | GRABBABLE EATABLE CUTTABLE | | INSIDE 1, INSIDE 11
25 knife | GRABBABLE | | INSIDE 1, INSIDE 13
26 tray | GRABBABLE SURFACES | | INSIDE 1
27 sponge | GRABBABLE | | INSIDE 1, INSIDE 15
30 bed | SITTABLE LIEABLE SURFACES | | INSIDE 2
31 chair | SITTABLE SURFACES | | INSIDE 2
32 novel | GRABBABLE READABLE CAN_OPEN | CLOSED | INSIDE 2, ON 31
33 scarf | GRABBABLE CLOTHES | | INSIDE 2, ON 30
34 television | HAS_SWITCH HAS_PLUG LOOKABLE | OFF PLUGGED_IN | INSIDE 2
35 hands_both | BODY_PART | DIRTY | INSIDE 2
36 child | PERSON | | INSIDE 2
37 kite | GRABBABLE | |
"""


@pytest.fixture(scope="session")
def fetch(pytestconfig):
    return read_section(FetchConfig, "fetch", pytestconfig.rootpath)


@pytest.fixture(scope="session")
def benchmark(fetch):
    return Benchmark.open(fetch)


@pytest.fixture(scope="session")
def flat():
    """The flat's graph. Each further line takes the place of the one with its id."""

    def graph(*changes):
        lines = {line.split()[0]: line for line in (*FLAT.strip().splitlines(), *changes)}
        nodes, edges = [], []
        for line in lines.values():
            head, properties, states, places = line.split("|")
            id, name = int(head.split()[0]), head.split()[1]
            node = {"id": id, "class_name": name, "category": "Rooms" if id < 3 else "Things"}
            nodes.append(node | {"properties": properties.split(), "states": states.split()})
            for relation, other in (place.split() for place in places.split(",") if place.strip()):
                edges.append({"from_id": id, "relation_type": relation, "to_id": int(other)})
        return {"nodes": nodes, "edges": edges}

    return graph


@pytest.fixture(scope="session")
def robot(benchmark, flat):
    def in_flat(*changes, said="", **options):
        scene = Scene.parse(json.dumps(flat(*changes)).encode(), "flat")
        return Robot(benchmark, scene, said, **options)

    return in_flat


@pytest.fixture(scope="session")
def pursue(robot):
    return lambda goal, *changes, **options: robot(*changes, **options).pursue(Goal.parse(goal))
