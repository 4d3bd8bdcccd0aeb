"""Moving the champion: by the gate's verdict, by an answer to its request, or back."""

from contextlib import suppress
from dataclasses import replace

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release import files, gate, rules, upstream
from embodiflow.ops.release.ledger import GATE, ConflictError, Event
from embodiflow.ops.release.versions import CHALLENGER, Registry, State
from embodiflow.ops.system.events import notify, say


def review(registry: Registry, name: str) -> ModelVersion | None:
    """Judge the challenger and act on the verdict. Return it if it waits for a person."""
    if name in registry.names():
        withdraw_if_unfit(registry, name)
    while version := gate.challenger(registry, name):
        state, number = registry.state(name), int(version.version)
        if objection := upstream.objection(registry, version):
            say(f"{name}: version {number} is not promoted: {objection.reason}")
            return None
        is_news = not gate.is_judged(registry, state, version)
        verdict = gate.judge(registry, state, version)
        if verdict.passed and not verdict.waits:
            with suppress(ConflictError):  # It is then judged again, against the new champion.
                move(
                    registry, state, Event("promoted", number, state.champion, GATE, verdict.reason)
                )
            continue
        say(text := _not_promoted(registry, state, version, verdict))
        if is_news:
            event = "waiting" if verdict.waits else "rejected"
            notify(event, text, workspace=registry.workspace, name=name, version=number)
        return registry.find(name, number) if verdict.waits else None
    return None


def _not_promoted(
    registry: Registry, state: State, version: ModelVersion, verdict: gate.Verdict
) -> str:
    name, number, proposed = state.name, version.version, rules.proposed_by(version)
    what = "awaits approval" if verdict.waits else "is not promoted"
    how = f"To approve it: embodiflow promote {name} {number}" if verdict.waits else ""
    if verdict.refused and "parent" in version.tags:
        how = gate.AFRESH
    looser = rules.how_to_loosen(name, proposed, rules.in_force(registry, state) or proposed)
    return ". ".join(
        filter(None, (f"{name}: version {number} {what}: {verdict.reason}", how, looser))
    )


def is_open(registry: Registry, name: str, number: int, evidence: str) -> bool:
    """Whether a request for approval, which showed that evidence, still asks the right question."""
    version = gate.challenger(registry, name)
    if not version or int(version.version) != number or not (verdict := gate.Verdict.of(version)):
        return False
    return (
        verdict.waits
        and verdict.evidence == evidence
        and gate.is_judged(registry, registry.state(name), version)
        and not upstream.objection(registry, version)
    )


def answer(
    registry: Registry, name: str, number: int, evidence: str, approved: bool, by: str, why: str
) -> None:
    """Act on a person's answer to a request. One that has gone stale changes nothing, and fails."""
    state = registry.state(name)
    if approved and state.champion == number:
        return say(f"{name}: version {number} is the champion already")
    if not is_open(registry, name, number, evidence):
        raise ConflictError(
            f"the request about {name}/{number} is out of date, so the answer changed nothing. "
            f"The champion is version {state.champion}: see `embodiflow models`."
        )
    version = registry.resolve(f"{name}/{number}")
    assert (verdict := gate.Verdict.of(version))
    because = f" ({why[:400]})" if why else ""
    if approved:
        files.package(registry.workspace, version)
        reason = f"approved{because}: {verdict.reason}"
        return move(registry, state, Event("promoted", number, state.champion, by, reason))
    reason = f"declined by {by}{because}; the gate had found: {verdict.reason}"
    declined = replace(verdict, passed=False, waits=False, declined=True, reason=reason)
    declined.record(registry, version)
    say(text := f"{name}: version {number} is not promoted: {reason}")
    notify("rejected", text, workspace=registry.workspace, name=name, version=number, by=by)


def step_back(registry: Registry, state: State, by: str, reason: str) -> Event:
    """Go back to the last champion that is fit to serve. It has served, so it is not measured."""
    *earlier, current = state.standing or [0]
    for number in reversed(earlier):
        version = registry.find(state.name, number)
        if version and number != current and not upstream.objection(registry, version):
            files.package(registry.workspace, version)
            move(registry, state, event := Event("rolled back", number, current, by, reason))
            for other in upstream.dependants(registry, state.name):
                withdraw_if_unfit(registry, other)
            return event
    raise EmbodiflowError(f"{state.name} has no earlier champion to go back to")


def withdraw_if_unfit(registry: Registry, name: str) -> None:
    """Take a champion out of service if a model in it was refused or rolled back.

    It becomes the challenger, and so comes back if that model does.
    """
    state = registry.state(name)
    champion = registry.find(name, state.champion)
    if not champion or not (found := upstream.objection(registry, champion)) or not found.final:
        return
    try:
        step_back(registry, state, GATE, found.reason)
    except EmbodiflowError as error:
        return say(
            f"{name}: version {state.champion} stays in service though {found.reason}: {error}"
        )
    if not gate.challenger(registry, name):
        registry.client.set_registered_model_alias(name, CHALLENGER, champion.version)


def move(registry: Registry, state: State, event: Event) -> None:
    registry.move(state, event)
    again = " again" if event.action == "rolled back" else ""
    text = f"{state.name}: version {event.version} is the champion{again}"
    say(text := f"{text}: {event.reason}" if event.reason else text)
    details = {"name": state.name, "version": event.version, "by": event.by}
    notify(event.action, text, workspace=registry.workspace, **details)
