"""Moving the champion: by the gate's verdict, or by a person."""

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release import gate
from embodiflow.ops.release.moves import move
from embodiflow.ops.release.versions import Event, Registry, current_user
from embodiflow.ops.system.paths import Workspace


def promote(
    name: str,
    version: int,
    reason: str = "",
    force: bool = False,
    workspace: Workspace | None = None,
) -> Event:
    """Make a version the champion. `force` overrules the gate, but never for a broken model."""
    registry = Registry(workspace or Workspace.find())
    chosen = registry.resolve(f"{name}/{version}")
    history, champion = registry.state(name)
    if champion == version:
        raise EmbodiflowError(f"{name}/{version} is the champion already")
    measured = _working(registry, name, version)
    if not force and all(event.version != version for event in history):
        verdict = gate.judge(registry, chosen, measured)
        if not verdict.passed:
            advice = "Overrule it with --force."
            raise EmbodiflowError(
                f"the gate turned {name}/{version} down: {verdict.reason}. {advice}"
            )
    return move(
        registry, name, history, Event("promoted", version, champion, current_user(), reason)
    )


def rollback(name: str, reason: str = "", workspace: Workspace | None = None) -> Event:
    """Undo the last promotion that has not been undone."""
    registry = Registry(workspace or Workspace.find())
    history, champion = registry.state(name)
    earlier: list[int | None] = []
    for event in history:
        earlier = [*earlier, event.previous] if event.action == "promoted" else earlier[:-1]
    if not earlier or (target := earlier[-1]) is None:
        raise EmbodiflowError(f"{name} has no earlier champion to go back to")
    _working(registry, name, target)
    return move(
        registry, name, history, Event("rolled back", target, champion, current_user(), reason)
    )


def history(name: str, workspace: Workspace | None = None) -> list[Event]:
    """Who moved the champion, when and why."""
    return Registry(workspace or Workspace.find()).history(name)


def _working(registry: Registry, name: str, number: int) -> gate.Assessment:
    """Measure a version, and refuse one that is broken."""
    version = registry.resolve(f"{name}/{number}")
    if (found := gate.assess(registry, version, gate.terms(version))).broken:
        raise EmbodiflowError(f"{name}/{number} cannot become champion: {found.broken}")
    return found
