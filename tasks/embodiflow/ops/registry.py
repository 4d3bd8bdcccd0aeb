"""What is registered."""

import json
from dataclasses import dataclass
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.ops.release import files, gate, upstream
from embodiflow.ops.release.versions import Registry, State
from embodiflow.ops.system.paths import Workspace


@dataclass(frozen=True)
class VersionSummary:
    name: str
    version: int
    aliases: list[str]
    metrics: dict[str, float]
    headline: list[str]
    verdict: dict[str, Any] | None
    status: str  # In a few words, such as "awaits approval".
    command: str  # Something to try, if its card has one.


def models(workspace: Workspace | None = None) -> list[VersionSummary]:
    """Every registered version, with its test metrics and the gate's verdict."""
    registry = Registry(workspace or Workspace.find())
    return [summary for name in registry.names() for summary in summaries(registry, name)]


def summaries(registry: Registry, name: str) -> list[VersionSummary]:
    state, aliases, found = registry.state(name), registry.aliases(name), []
    for version in registry.versions(name):
        number, tags = int(version.version), version.tags
        verdict, about = (
            json.loads(tags.get("verdict", "null")),
            json.loads(tags.get("about", "{}")),
        )
        found.append(
            VersionSummary(
                name,
                number,
                sorted(alias for alias, target in aliases.items() if target == number),
                json.loads(tags.get("metrics", "{}")) | (verdict["metrics"] if verdict else {}),
                json.loads(tags.get("headline", "[]")),
                verdict,
                _status(registry, state, version),
                about["card"]["command"].replace("{task}", about["task"]) if about else "",
            )
        )
    return found


def _status(registry: Registry, state: State, version: ModelVersion) -> str:
    number, verdict = int(version.version), gate.Verdict.of(version)
    if number == state.champion and (damage := files.local_damage(registry.workspace, version)):
        return f"damaged: {damage}. To go back: embodiflow rollback {state.name}"
    if number in state.standing:
        return "in service" if number == state.champion else "replaced"
    if number == state.challenger and (objection := upstream.objection(registry, version)):
        return f"held back: {objection.reason}"
    if any(event.version == number for event in state.ledger.moves):
        return "rolled back"
    if verdict and verdict.refused:
        return "declined" if verdict.declined else "failed the gate"
    if number != state.challenger:
        return "experiment" if "experiment" in version.tags else "passed over"
    return "awaits approval" if verdict and verdict.waits else "not judged yet"
