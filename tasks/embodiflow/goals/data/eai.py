"""The VirtualHome goals of the Embodied Agent Interface (Li et al., arXiv 2410.07166, MIT)."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data.practice.tasks import Thing
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.schema import Atom, Example, Goal, name

RESOURCE = "virtualhome_eval/resources/{}.json"
GOALS = RESOURCE.format("virtualhome/task_state_LTL_formula_accurate")
STATES = "clean closed dirty lying off on open plugged_in plugged_out sitting".split()
EPISODE = (
    "virtualhome_eval/dataset/programs_processed_precond_nograb_morepreconds/"
    "{folder}/TrimmedTestScene1_graph/results_intentions_march-13-18/file{id}.{suffix}"
)


def fetch(config: FetchConfig) -> list[Example]:
    """The benchmark's examples, read from its wheel without installing or running it."""
    return [example for example, _ in _episodes(config)]


def things(config: FetchConfig) -> dict[str, Thing]:
    """What VirtualHome knows of each kind of object, apart from any task."""
    properties, aliases, places = _resources(
        config, "properties_data", "class_name_equivalence", "object_script_placing"
    )
    return {
        kind: Thing(has, aliases.get(kind, []), [at["destination"] for at in places.get(kind, [])])
        for kind, has in properties.items()
    }


def vocabulary(config: FetchConfig) -> Vocabulary:
    """The predicates that the benchmark's own prompt offers."""
    lists = _resources(config, "virtualhome/relation_types", "virtualhome/action_space")
    relations, actions = (sorted(map(name, words)) for words in lists)
    return Vocabulary(STATES, relations, actions, objects=[])


def scenes(config: FetchConfig) -> dict[str, dict[str, list[str]]]:
    """By example: every object in the scene, and the relevant ones' properties and relations."""
    found = {}
    for example, graph in _episodes(config):
        names = {node["id"]: name(node["class_name"]) for node in graph["nodes"]}
        relevant = {id for id, called in names.items() if called in example.objects}
        facts = {
            f"{names[node['id']]} is {' '.join(sorted(traits))}"
            for node in graph["nodes"]
            if node["id"] in relevant and (traits := node["properties"] + node["states"])
        }
        facts |= {
            f"{names[edge['from_id']]} {edge['relation_type']} {names[edge['to_id']]}"
            for edge in graph["edges"]
            if {edge["from_id"], edge["to_id"]} <= relevant and edge["relation_type"] != "CLOSE"
        }
        found[example.id] = {"objects": sorted(set(names.values())), "facts": sorted(facts)}
    return found


def _episodes(config: FetchConfig) -> Iterator[tuple[Example, dict[str, Any]]]:
    """Each example, and its scene as it is at the start."""
    with zipfile.ZipFile(wheel_file(config)) as wheel:
        families = json.loads(wheel.read(GOALS))["scene_1"]
        tasks = [(f, id, task) for f, members in families.items() for id, task in members.items()]
        for family, id, task in tasks[:: config.every]:
            path = EPISODE.format(folder="init_and_final_graphs", id=id, suffix="json")
            graphs = json.loads(wheel.read(path))
            program = wheel.read(EPISODE.format(folder="executable_programs", id=id, suffix="txt"))
            title, description = map(str.strip, program.decode().splitlines()[:2])
            objects, goal = _task(task["vh_goal"], graphs["init_graph"], graphs["final_graph"])
            yield Example(description, objects, goal, title, family, id), graphs["init_graph"]


def _resources(config: FetchConfig, *names: str) -> list[Any]:
    with zipfile.ZipFile(wheel_file(config)) as wheel:
        return [json.loads(wheel.read(RESOURCE.format(each))) for each in names]


def wheel_file(config: FetchConfig) -> Path:
    if config.source.endswith(".whl"):
        return _verified(Path(config.source), config.sha256)
    cached = user_cache_path("embodiflow", ensure_exists=True) / f"{config.sha256}.whl"
    if not cached.exists():
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            if subprocess.run(
                [*pip, "-d", folder, "--", config.source], capture_output=True
            ).returncode:
                raise DownloadError(
                    f"pip could not download {config.source}. To use a local copy of its wheel, "
                    "set fetch.source in params.yaml to the file's absolute path."
                )
            shutil.move(_verified(next(Path(folder).iterdir()), config.sha256), cached)
    return _verified(cached, config.sha256)


def _verified(path: Path, sha256: str) -> Path:
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != sha256:
        raise EmbodiflowError(f"{path} has SHA-256 {found}, but fetch.sha256 is {sha256}")
    return path


def _task(
    wanted: dict[str, Any], before: dict[str, Any], after: dict[str, Any]
) -> tuple[tuple[str, ...], Goal]:
    names = {node["id"]: node["class_name"] for node in before["nodes"] + after["nodes"]}
    atoms = [Atom.of(action) for action in set(wanted["actions"])]
    for goal in {json.dumps(g, sort_keys=True): g for g in wanted["goal"]}.values():
        if "state" in goal:
            atoms.append(Atom.of(goal["state"], goal["class_name"]))
        else:
            ends = names[goal["from_id"]], names[goal["to_id"]]
            atoms.append(Atom.of(goal["relation_type"], *ends))
    # The benchmark's prompt lists the objects whose state or relations the episode changed.
    objects = tuple(names[node] for nodes, _ in _facts(before) ^ _facts(after) for node in nodes)
    return tuple(set(objects)), Goal(atoms)


def _facts(graph: dict[str, Any]) -> set[tuple[tuple[int, ...], Any]]:
    states = {((node["id"],), frozenset(node["states"])) for node in graph["nodes"]}
    return {*states, *(((e["from_id"], e["to_id"]), e["relation_type"]) for e in graph["edges"])}
