"""What is registered."""

import json
from dataclasses import dataclass
from typing import Any

from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace


@dataclass(frozen=True)
class VersionSummary:
    name: str
    version: int
    aliases: list[str]
    metrics: dict[str, float]
    headline: list[str]
    verdict: dict[str, Any] | None


def models(workspace: Workspace | None = None) -> list[VersionSummary]:
    """Every registered version, with its test metrics and the gate's verdict."""
    registry, found = Registry(workspace or Workspace.find()), []
    for name in registry.names():
        aliases = registry.aliases(name)
        for version in registry.versions(name):
            number, tags = int(version.version), version.tags
            verdict = json.loads(tags.get("verdict", "null"))
            metrics = json.loads(tags["metrics"]) | (verdict["metrics"] if verdict else {})
            own = sorted(alias for alias, target in aliases.items() if target == number)
            found.append(
                VersionSummary(name, number, own, metrics, json.loads(tags["headline"]), verdict)
            )
    return found
