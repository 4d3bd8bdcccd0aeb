"""What a person has to do about a model."""

from collections.abc import Iterator, Sequence

from mlflow.entities.model_registry import ModelVersion

from embodiflow.ops.release import gate, upstream
from embodiflow.ops.release.versions import Registry, State
from embodiflow.reports.page import Notice

RUN = "embodiflow run"


def notices(registry: Registry, state: State, versions: Sequence[ModelVersion]) -> Iterator[Notice]:
    name, by_number = state.name, {int(version.version): version for version in versions}
    if not versions or "terms" not in versions[-1].tags:
        what = f"version {versions[-1].version}" if versions else "its first version"
        yield Notice("Unfinished registration", f"No run has finished registering {what}.", RUN)
    if not (champion := by_number.get(state.champion or 0)):
        served = any(number in by_number for number in state.standing)
        back = f"embodiflow rollback {name}" if served else ""
        yield Notice("No champion", "No version of it is in service.", back)
    elif objection := upstream.objection(registry, champion):
        yield Notice(
            "Built on an unfit model",
            f"Version {state.champion} is in service, though {objection.reason}. "
            "Promote that version, or retrain this model on one that is in service.",
        )
    challenger = by_number.get(state.challenger or 0)
    if challenger and challenger is not champion and "terms" in challenger.tags:
        yield from _undecided(registry, state, challenger)


def _undecided(registry: Registry, state: State, version: ModelVersion) -> Iterator[Notice]:
    number, verdict = version.version, gate.Verdict.of(version)
    promote = f"embodiflow promote {state.name} {number}"
    if state.bars(version) or (verdict and verdict.declined):
        return  # A person has decided.
    if objection := upstream.objection(registry, version):
        yield Notice("Held back", f"Version {number} cannot be promoted: {objection.reason}.")
    elif verdict and verdict.refused:
        detail = f"The gate refused version {number}: {verdict.reason}. Mend the cause and retrain"
        if verdict.metrics:
            detail, force = f"{detail}, or overrule the gate:", f"{promote} --force --reason WHY"
            yield Notice("Challenger refused", detail, force, overrules=True)
        else:
            yield Notice("Challenger refused", f"{detail}.")
    elif verdict and verdict.waits:
        detail = f"Version {number} waits for a person: {verdict.reason}. To approve it:"
        yield Notice("Awaits approval", detail, promote)
    else:
        yield Notice("Not judged yet", f"The gate has not decided on version {number}.", RUN)
