"""The record of where a version came from."""

from collections.abc import Mapping
from importlib.metadata import version as installed
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError
from embodiflow.files import read_json
from embodiflow.ops.release.versions import Registry
from embodiflow.params.files import flattened

if TYPE_CHECKING:
    from embodiflow.ops.pipeline.graph import Entry, Graph

FILE = "lineage.json"


def describe_origin(
    clone: Path,
    commit: str,
    graph: "Graph",
    entries: Mapping[str, "Entry"],
    manifest: Mapping[str, Any],
) -> dict[str, Any]:
    """The last of `entries` registers the version. A workspace's own model may have no manifest."""
    stages = {address: graph[address] for address in entries}
    *_, last = stages.values()
    assert (own := last.meta.registers)
    others = (r for s in graph.values() if (r := s.meta.registers) and r.model != own.model)
    made = {p: h for a, stage in stages.items() for p, h in stage.hashes(entries[a]).items()}
    listings = (clone / dep for s in stages.values() for dep in s.deps if "build/code/" in dep)
    lines = (line.split(None, 1) for file in listings for line in file.read_text().splitlines())
    return {
        "commit": commit,
        "params": {key: value for s in stages.values() for key, value in s.params().items()},
        "base_model": manifest.get("backbone"),
        **manifest.get("trained_with", {"packages": {"embodiflow": installed("embodiflow")}}),
        "upstream": {other.name: made[other.model] for other in others if other.model in made},
        "stages": {
            address: {side: stage.hashes(entries[address], side) for side in ("deps", "outs")}
            for address, stage in stages.items()
        },
        "code": dict(sorted((module, digest[:16]) for digest, module in lines)),
    }


def origin_of(registry: Registry, version: ModelVersion) -> dict[str, Any]:
    try:
        origin: dict[str, Any] = read_json(registry.artifact(version, FILE))
    except ValueError:
        raise BrokenModelError(
            f"the {FILE} of {version.name}/{version.version} is damaged"
        ) from None
    return origin


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each part that differs, with its old and its new value."""
    before, after = flattened(old), flattened(new)
    pairs = {key: [before.get(key), after.get(key)] for key in before | after}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
