"""The VirtualHome goals of the Embodied Agent Interface (Li et al., arXiv 2410.07166, MIT)."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.schema import Atom, Example, Goal

GOALS = "virtualhome_eval/resources/virtualhome/task_state_LTL_formula_accurate.json"
EPISODE = (
    "virtualhome_eval/dataset/programs_processed_precond_nograb_morepreconds/"
    "{folder}/TrimmedTestScene1_graph/results_intentions_march-13-18/file{id}.{suffix}"
)


def fetch(config: FetchConfig) -> list[Example]:
    """The benchmark's examples, read from its wheel without installing or running it."""
    with zipfile.ZipFile(_wheel(config)) as wheel:
        families = json.loads(wheel.read(GOALS))["scene_1"]
        tasks = [(f, id, task) for f, members in families.items() for id, task in members.items()]
        return [_example(wheel, *task) for task in tasks[:: config.every]]


def _wheel(config: FetchConfig) -> Path:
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


def _example(wheel: zipfile.ZipFile, family: str, id: str, task: dict[str, Any]) -> Example:
    program = wheel.read(EPISODE.format(folder="executable_programs", id=id, suffix="txt"))
    title, description = program.decode().splitlines()[:2]
    scene = EPISODE.format(folder="init_and_final_graphs", id=id, suffix="json")
    graphs = json.loads(wheel.read(scene))
    before, after = graphs["init_graph"], graphs["final_graph"]
    names = {node["id"]: node["class_name"] for node in before["nodes"] + after["nodes"]}
    atoms = [Atom.of(action) for action in set(task["vh_goal"]["actions"])]
    for goal in {json.dumps(g, sort_keys=True): g for g in task["vh_goal"]["goal"]}.values():
        if "state" in goal:
            atoms.append(Atom.of(goal["state"], goal["class_name"]))
        else:
            ends = names[goal["from_id"]], names[goal["to_id"]]
            atoms.append(Atom.of(goal["relation_type"], *ends))
    # The benchmark's prompt lists the objects whose state or relations the episode changed.
    objects = tuple(names[node] for nodes, _ in _facts(before) ^ _facts(after) for node in nodes)
    return Example(description.strip(), tuple(set(objects)), Goal(atoms), title.strip(), family, id)


def _facts(graph: dict[str, Any]) -> set[tuple[tuple[int, ...], Any]]:
    states = {((node["id"],), frozenset(node["states"])) for node in graph["nodes"]}
    return {*states, *(((e["from_id"], e["to_id"]), e["relation_type"]) for e in graph["edges"])}
