"""What a person is shown when a version waits for approval."""

import os
from contextlib import suppress
from typing import TypedDict
from urllib.parse import quote

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError
from embodiflow.ops.release import gate
from embodiflow.ops.release.origin import changes, origin_of
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.events import redact
from embodiflow.reports.request import request_text


class Request(TypedDict):
    version: int
    evidence: str
    text: str  # Markdown.


def request(registry: Registry, version: ModelVersion) -> Request:
    assert (verdict := gate.Verdict.of(version))
    assert (evidence := gate.evidence_of(registry, version))
    changed = {}
    if champion := registry.find(version.name, verdict.champion):
        with suppress(BrokenModelError):
            changed = changes(origin_of(registry, champion), origin_of(registry, version))
    number, link = int(version.version), _page(registry, version)
    text = request_text(version.name, number, verdict.reason, evidence, changed, link)
    return Request(version=number, evidence=verdict.evidence, text=text)


def _page(registry: Registry, version: ModelVersion) -> str:
    site = os.environ.get("EMBODIFLOW_MLFLOW_PAGES") or registry.workspace.tracking_uri
    if not site.startswith("http"):
        return ""
    site = redact(site).replace("***@", "").rstrip("/")
    return f"{site}/#/models/{quote(version.name)}/versions/{version.version}"
