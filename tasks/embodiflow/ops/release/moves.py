"""Moving the champion by the gate's verdict."""

from dataclasses import replace

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release import gate
from embodiflow.ops.release.versions import ConflictError, Event, Registry
from embodiflow.ops.system.events import notify, say
from embodiflow.ops.system.paths import Workspace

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
    return move(registry, name, history, Event("promoted", number, champion, by, verdict.reason))


def decline(registry: Registry, name: str, number: int, by: str) -> None:
    version = registry.resolve(f"{name}/{number}")
    if verdict := gate.Verdict.of(version):
        reason = f"declined by {by}, though {verdict.reason}"
        replace(verdict, passed=False, reason=reason).record(registry, version)


def move(registry: Registry, name: str, history: list[Event], event: Event) -> Event:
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
