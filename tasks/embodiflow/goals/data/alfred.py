"""ALFRED's instructions (Shridhar et al., arXiv 1912.01734, MIT) as examples, read from a clone.

    python -m embodiflow.goals.data.alfred CLONE FOLDER

writes FOLDER/train.jsonl and FOLDER/valid_seen.jsonl.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.goals.schema import ACTOR, Atom, Example, Goal, save_examples

HOLLOW = set(
    "fridge microwave cabinet drawer safe garbage_can sink_basin bathtub_basin box bowl cup mug "
    "pan pot".split()
)
STATES = {
    "pick_heat_then_place_in_recep": "HOT",
    "pick_cool_then_place_in_recep": "COLD",
    "pick_clean_then_place_in_recep": "CLEAN",
    "pick_two_obj_and_place": "TWO",
}
DOUBLES = {"sink", "bathtub"}  # The goals name their basins.


def read(clone: Path, split: str) -> Iterator[Example]:
    """The objects are those of the whole room, since a shorter list would give the goal away."""
    folder = clone / "data" / "json_2.1.0" / split
    if not (episodes := sorted(folder.glob("*/*/traj_data.json"))):
        raise EmbodiflowError(f"{folder} has no episodes: is {clone} a clone of ALFRED?")
    for episode in map(read_json, episodes):
        scene, goal = episode["scene"], _goal(episode["task_type"], episode["pddl_params"])
        movable = (pose["objectName"].partition("_")[0] for pose in scene["object_poses"])
        room = set(map(_snake, [*_layout(clone, scene["floor_plan"]), *movable])) - DOUBLES
        objects = (ACTOR, *room, *(name for atom in goal for name in atom.objects))
        for annotation in episode["turk_annotations"]["anns"]:
            text = " ".join(annotation["task_desc"].split())
            yield Example(text, objects, goal, family=episode["task_type"])


def _goal(task: str, params: dict[str, Any]) -> Goal:
    thing, vessel, parent, lamp = (
        _snake(params[f"{role}_target"]) for role in ("object", "mrecep", "parent", "toggle")
    )
    if task == "look_at_obj_in_light":
        atoms = [Atom.of("ON", lamp), Atom.of("HOLDS_RH", ACTOR, thing)]
    elif task == "pick_and_place_with_movable_recep":
        atoms = [_placed(thing, vessel), _placed(vessel, parent)]
    else:
        atoms = [_placed(thing, parent)]
    states = [STATES.get(task), "SLICED" if params["object_sliced"] else None]
    return Goal(atoms + [Atom.of(state, thing) for state in states if state])


def _placed(thing: str, place: str) -> Atom:
    return Atom.of("INSIDE" if place in HOLLOW else "ON", thing, place)


@cache
def _layout(clone: Path, room: str) -> list[str]:
    return read_json(clone / "gen" / "layouts" / f"{room}-objects.json")


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        for split in ("train", "valid_seen"):
            examples = list(read(Path(sys.argv[1]), split))
            save_examples(Path(sys.argv[2], f"{split}.jsonl"), examples)
    except (EmbodiflowError, OSError) as error:
        sys.exit(str(error))
