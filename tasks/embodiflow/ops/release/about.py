"""What a version's tags say about it. Those of format 1 say less, and its lineage fills the gap."""

import json
from dataclasses import asdict, dataclass, field
from pkgutil import resolve_name
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting import format1
from embodiflow.kind import Card
from embodiflow.learning.manifest import read_manifest
from embodiflow.ops.release.origin import origin_of
from embodiflow.ops.release.versions import Registry


@dataclass(frozen=True)
class About:
    kind: str  # As `module:Class`.
    card: Card
    task: str = ""
    upstream: dict[str, str] = field(default_factory=dict)  # The digest of each model it builds on.
    train: dict[str, str] = field(default_factory=dict)  # Its training data's path, and the hash.
    scoring: str = ""  # A hash of the code with which a workspace's own kind measures.

    def to_tag(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


def about(registry: Registry, version: ModelVersion) -> About:
    if "about" in version.tags:
        saved = json.loads(version.tags["about"])
        return About(**saved | {"card": Card(**saved["card"])})
    origin = origin_of(registry, version)
    manifest = registry.artifact(version, "model/artifacts/model/embodiflow.json")
    kind, task, train = format1.successor(read_manifest(manifest.parent)["model"], origin)
    made = {path: md5 for stage in origin["stages"].values() for path, md5 in stage["outs"].items()}
    trained = {train: made[train]} if train in made else {}
    found = About(kind, resolve_name(kind).card, task, origin["upstream"], trained)
    version.tags["about"] = found.to_tag()
    return found


def terms(version: ModelVersion) -> dict[str, Any]:
    """The validation data of the last run that produced it, and the rules that it proposed."""
    if "terms" not in version.tags:
        raise EmbodiflowError(
            f"the registration of {version.name}/{version.version} was not finished: run again"
        )
    found: dict[str, Any] = json.loads(version.tags["terms"])
    return found
