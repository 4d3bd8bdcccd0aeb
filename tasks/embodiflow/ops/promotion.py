"""Moving the champion: by the gate's verdict, or by a person."""

from dataclasses import replace

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release import gate
from embodiflow.ops.release.versions import ConflictError, Event, Registry, current_user
from embodiflow.ops.system.events import notify, say
from embodiflow.ops.workspace import Workspace

MAX_REASON = 2000


def review(workspace: Workspace, name: str) -> int | None:
    """Judge the challenger and act on the verdict. Return its version if it awaits approval."""
    registry = Registry(workspace)
    while version := gate.waiting(registry, name):
        verdict, number = gate.judge(registry, version), int(version.version)
        if not verdict.passed:
            say(text := f"{name}: version {number} is not promoted: {verdict.reason}")
            notify("rejected", text, name=name, version=number)
            break
        if gate.terms(version)["approval"]:
            say(f"{name}: version {number} awaits approval: {verdict.reason}")
            return number
        try:
            say(_announce(name, accept(registry, name, number, "gate")))
        except ConflictError:
            continue  # Judge it again, against the new champion.
    return None


def accept(registry: Registry, name: str, number: int, by: str) -> Event:
    """Promote a version that passed the gate, if the champion is still the one that it met."""
    history, champion = registry.state(name)
    verdict = gate.Verdict.of(registry.resolve(f"{name}/{number}"))
    if not verdict or not verdict.passed or verdict.champion != champion:
        raise ConflictError(f"the champion of {name} has changed since version {number} was judged")
    return _move(registry, name, history, Event("promoted", number, champion, by, verdict.reason))


def decline(registry: Registry, name: str, number: int, by: str) -> None:
    version = registry.resolve(f"{name}/{number}")
    if verdict := gate.Verdict.of(version):
        reason = f"declined by {by}, though {verdict.reason}"
        replace(verdict, passed=False, reason=reason).record(registry, version)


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
    return _move(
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
    return _move(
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


def _move(registry: Registry, name: str, history: list[Event], event: Event) -> Event:
    if len(event.reason) > MAX_REASON:
        raise EmbodiflowError(
            f"the reason has {len(event.reason)} characters; the limit is {MAX_REASON}"
        )
    registry.move(name, history, event)
    notify(event.action, _announce(name, event), name=name, version=event.version, by=event.by)
    return event


def _announce(name: str, event: Event) -> str:
    return f"{name}: version {event.version} is the champion" + (
        f": {event.reason}" if event.reason else ""
    )
