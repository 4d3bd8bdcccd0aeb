"""The record of where a version came from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from embodiflow.ops.pipeline.graph import Entry, Graph


def describe_origin(
    clone: Path,
    commit: str,
    graph: Graph,
    entries: Mapping[str, Entry],
    manifest: Mapping[str, Any],
) -> dict[str, Any]:
    """The record that is stored with a version. The last of `entries` registers it."""
    stages = {address: graph[address] for address in entries}
    *_, last = stages.values()
    others = (r for stage in graph.values() if stage is not last and (r := stage.meta.registers))
    made = {p: h for a, stage in stages.items() for p, h in stage.hashes(entries[a]).items()}
    listings = (clone / dep for s in stages.values() for dep in s.deps if "build/code/" in dep)
    lines = (line.split() for listing in listings for line in listing.read_text().splitlines())
    return {
        "commit": commit,
        "params": {
            key: value for stage in stages.values() for key, value in stage.params().items()
        },
        "base_model": manifest["backbone"],
        **manifest["trained_with"],
        "upstream": {other.name: made[other.model] for other in others if other.model in made},
        "stages": {
            address: {side: stage.hashes(entries[address], side) for side in ("deps", "outs")}
            for address, stage in stages.items()
        },
        "code": dict(sorted((module, digest[:16]) for digest, module in lines)),
    }
