"""Gathering what the HTML report shows from the registry."""

from dataclasses import asdict
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.lineage import lineage
from embodiflow.ops.registry import models
from embodiflow.ops.release.about import about
from embodiflow.ops.release.versions import CHAMPION, Registry
from embodiflow.ops.system.paths import Workspace
from embodiflow.reports import page


def report(path: Path = Path("build/report.html"), workspace: Workspace | None = None) -> Path:
    """Write one self-contained page about the champions."""
    workspace = workspace or Workspace.find()
    registry, versions, sections = Registry(workspace), models(workspace), []
    for name in registry.names():
        own = [version for version in versions if version.name == name]
        shown = next((version for version in own if CHAMPION in version.aliases), own[-1])
        reference = f"{name}/{shown.version}"
        sections.append(
            page.Section(
                shown=asdict(shown),
                versions=list(map(asdict, own)),
                history=list(map(asdict, registry.history(name))),
                origin=lineage(reference, workspace),
                card=about(registry, registry.resolve(reference)).card,
                reports=registry.artifact(registry.resolve(reference), "reports"),
            )
        )
    if not sections:
        raise EmbodiflowError("no model is registered yet. Train them with: embodiflow run")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page.render(workspace.root.name, sections), encoding="utf-8")
    return path
