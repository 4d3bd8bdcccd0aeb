"""What a person can decide: which version is in service, and under which rules."""

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release import gate, measuring, moves, upstream
from embodiflow.ops.release.ledger import GATE, Event, current_user
from embodiflow.ops.release.rules import change, in_force
from embodiflow.ops.release.versions import Registry, State
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.gate import Rules


def promote(
    name: str,
    version: int,
    reason: str = "",
    force: bool = False,
    workspace: Workspace | None = None,
) -> Event:
    """Make a version the champion. This is the approval of one that waits for a person.

    `force` overrules a refusal, but never for a broken model or one built on an unfit one.
    """
    registry = Registry(workspace or Workspace.find())
    chosen, state = registry.resolve(f"{name}/{version}"), registry.state(name)
    if state.champion == version:
        raise EmbodiflowError(f"{name}/{version} is the champion already")
    if objection := upstream.objection(registry, chosen):
        advice = "Promote that version first"
        raise EmbodiflowError(f"{name}/{version} cannot be promoted: {objection.reason}. {advice}")
    event = Event("promoted", version, state.champion, current_user(), reason)
    if force or any(move.version == version for move in state.ledger.moves):
        _check_that_it_works(registry, state, chosen)
    elif (verdict := gate.judge(registry, state, chosen)).refused:
        advice = "Overrule it with --force" if verdict.metrics else "It cannot be promoted"
        raise EmbodiflowError(f"the gate turned {name}/{version} down: {verdict.reason}. {advice}.")
    else:
        registry.model_folder(chosen)  # The verdict may be older than some damage.
    moves.move(registry, state, event)
    for other in upstream.dependants(registry, name):
        moves.review(registry, other)
    return event


def rollback(name: str, reason: str = "", workspace: Workspace | None = None) -> Event:
    """Undo the last promotion that has not been undone, and those of models built on it."""
    registry = Registry(workspace or Workspace.find())
    return moves.step_back(registry, registry.state(name), current_user(), reason)


def history(name: str, workspace: Workspace | None = None) -> list[Event]:
    """Who moved the champion or loosened its rules, when and why."""
    ledger = Registry(workspace or Workspace.find()).state(name).ledger
    decisions = (event for event in ledger.rulings if event.by != GATE)
    return sorted([*ledger.moves, *decisions], key=lambda event: event.time)


def rules(name: str, workspace: Workspace | None = None) -> Rules:
    """The rules that the gate applies to a model."""
    registry = Registry(workspace or Workspace.find())
    return in_force(registry, registry.state(name)) or _own_rules(name, registry.workspace)


def adopt_rules(name: str, reason: str = "", workspace: Workspace | None = None) -> Event:
    """Put the rules of this workspace's params.yaml in force, even where they are looser."""
    registry = Registry(workspace or Workspace.find())
    old, new = rules(name, registry.workspace), _own_rules(name, registry.workspace)
    if old == new:
        raise EmbodiflowError(f"the rules of params.yaml are in force for {name} already")
    reason = ": ".join(filter(None, (old.changes_to(new), reason)))
    return change(registry.state(name), new, current_user(), reason)


def _own_rules(name: str, workspace: Workspace) -> Rules:
    from embodiflow.params.checking import load_params

    return load_params(workspace.root).gate.rules(name)


def _check_that_it_works(registry: Registry, state: State, version: ModelVersion) -> None:
    """A past champion has only to load, so that going back to it needs nothing but the registry."""
    with measuring.subject(registry, version) as subject:
        served = any(move.version == int(version.version) for move in state.ledger.moves)
        if served:
            subject.model.loaded()
    if not served and (broken := measuring.gather(registry, version).broken):
        raise EmbodiflowError(f"{version.name}/{version.version} cannot be promoted: {broken}")
