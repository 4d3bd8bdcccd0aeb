"""The scenes, tasks and simulator of EAI's wheel, read in memory once its SHA-256 is verified."""

import hashlib
import json
import zipfile
from contextlib import suppress
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data import eai
from embodiflow.goals.schema import Atom, Goal
from embodiflow.household.scene import Fact, Scene
from embodiflow.household.simulator import Simulator
from embodiflow.household.words import Aliases


class WrongWheel(EmbodiflowError):
    """Its hash is not the pinned one, so none of its code may run."""


class Reference(NamedTuple):
    """What a task asks for, with the very things that its author meant."""

    facts: tuple[Fact, ...]
    actions: tuple[Atom, ...]

    @property
    def goal(self) -> Goal:
        named = (Atom(predicate, tuple(t.name for t in things)) for predicate, things in self.facts)
        return Goal([*named, *self.actions])


class Benchmark:
    def __init__(self, content: bytes, sha256: str) -> None:
        if (found := hashlib.sha256(content).hexdigest()) != sha256:
            raise WrongWheel(f"the wheel has SHA-256 {found}, but fetch.sha256 is {sha256}")
        self.content = content
        self._wheel = zipfile.ZipFile(BytesIO(content))

    @staticmethod
    @lru_cache(maxsize=2)
    def open(config: FetchConfig, kept: Path | None = None) -> "Benchmark":
        """From the workspace's copy or, if that is missing or differs, from its source."""
        if kept:
            with suppress(FileNotFoundError, WrongWheel):
                return Benchmark(kept.read_bytes(), config.sha256)
        return Benchmark(eai.wheel_file(config).read_bytes(), config.sha256)

    @cached_property
    def simulator(self) -> Simulator:
        return Simulator(self._wheel.read)

    @cached_property
    def aliases(self) -> Aliases:
        aliases: Aliases = json.loads(
            self._wheel.read(eai.RESOURCE.format("class_name_equivalence"))
        )
        return aliases

    @cached_property
    def tasks(self) -> dict[str, Any]:
        families = json.loads(self._wheel.read(eai.GOALS))["scene_1"].values()
        return {id: task["vh_goal"] for family in families for id, task in family.items()}

    def scene(self, source: str | Path, folder: Path = Path()) -> Scene:
        """A task's scene by its id, or else the graph in that file, which starts from `folder`."""
        if isinstance(source, str) and source in self.tasks:
            return Scene.parse(self._episode(source), source)
        if not (path := folder / source).is_file():
            raise EmbodiflowError(
                f"there is no scene {str(source)!r}: give the path of a scene graph, "
                f"or the id of an EAI task, such as {next(iter(self.tasks))}"
            )
        return Scene.parse(path.read_bytes(), str(source))

    def reference(self, id: str, scene: Scene) -> Reference:
        things = {thing.id: thing for thing in scene.things}
        facts = {
            Fact(goal["state"], (things[goal["id"]],))
            if "state" in goal
            else Fact(goal["relation_type"], (things[goal["from_id"]], things[goal["to_id"]]))
            for goal in self.tasks[id]["goal"]
        }
        actions = set(map(Atom.of, self.tasks[id]["actions"]))
        return Reference(tuple(sorted(facts)), tuple(sorted(actions)))

    def relevant(self, id: str, scene: Scene) -> frozenset[int]:
        """The ids of what the task's own episode changed. A real robot has no such list."""
        final = Scene.parse(self._episode(id), id, "final_graph")
        return frozenset(thing.id for fact in scene.facts ^ final.facts for thing in fact.things)

    def _episode(self, id: str) -> bytes:
        return self._wheel.read(
            eai.EPISODE.format(folder="init_and_final_graphs", id=id, suffix="json")
        )
