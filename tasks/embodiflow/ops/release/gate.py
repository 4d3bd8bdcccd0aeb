"""The gate: which version is due to be judged, against whom, and what the verdict was."""

import json
from dataclasses import asdict, dataclass

from mlflow.entities.model_registry import ModelVersion

from embodiflow.evidence import Evidence, mean
from embodiflow.files import read_json
from embodiflow.learning.job import stable_hash
from embodiflow.ops.release import files, measuring, rules
from embodiflow.ops.release.about import terms
from embodiflow.ops.release.decision import decide
from embodiflow.ops.release.versions import AbsentError, Registry, State
from embodiflow.params.gate import Rules

AFRESH = "To train from the start: embodiflow run --afresh"


@dataclass(frozen=True)
class Verdict:
    passed: bool  # By the measurements. A person may still have to approve it.
    reason: str
    metrics: dict[str, float]
    champion: int | None = None  # The version that it was compared with.
    terms: str = ""  # Identifies the validation data and the rules.
    waits: bool = False  # For a person.
    declined: bool = False  # By a person, which no later run undoes.
    best: int | None = None  # The highest scorer of those that were measured.
    evidence: str = ""  # Where the per-example results are, among the version's files.

    @classmethod
    def of(cls, version: ModelVersion) -> "Verdict | None":
        return cls(**json.loads(version.tags["verdict"])) if "verdict" in version.tags else None

    @property
    def refused(self) -> bool:
        return not self.passed and not self.waits

    def record(self, registry: Registry, version: ModelVersion) -> None:
        registry.tag(version, "verdict", json.dumps(asdict(self), ensure_ascii=False))


def challenger(registry: Registry, name: str) -> ModelVersion | None:
    """The version that the gate or a person still has to decide on."""
    try:
        state = registry.state(name)
    except AbsentError:
        return None
    version = registry.find(name, state.challenger)
    return version if version and may_challenge(registry, state, version) else None


def may_challenge(registry: Registry, state: State, version: ModelVersion) -> bool:
    if "terms" not in version.tags or state.bars(version):  # Without, it is still being registered.
        return False
    if "experiment" in version.tags and state.standing:
        return False
    if version.tags.get("parent") in state.rolled_back():
        return False
    if not (verdict := Verdict.of(version)) or not verdict.refused:
        return True
    return not verdict.declined and verdict.terms != _terms_id(registry, state, version)


def is_judged(registry: Registry, state: State, version: ModelVersion) -> bool:
    """Whether its verdict is on the present champion, validation data and rules."""
    verdict, present = Verdict.of(version), (state.champion, _terms_id(registry, state, version))
    return verdict is not None and (
        verdict.declined or (verdict.champion, verdict.terms) == present
    )


def judge(registry: Registry, state: State, version: ModelVersion) -> Verdict:
    """Measure the version beside the champion and the best past one, and record the verdict."""
    if (known := Verdict.of(version)) and is_judged(registry, state, version):
        return known
    applying, terms_id = _rules(registry, state, version), _terms_id(registry, state, version)
    evidence = measuring.gather(registry, version, _rivals(registry, state))
    outcome, reason = decide(evidence, applying, _refusals(registry, state, version))
    score = {f"validation_{evidence.metric}": round(mean(evidence.held_out), 4)}
    verdict = Verdict(
        passed=outcome == "passed",
        reason=reason[:1500],
        metrics=score if evidence.held_out else {},
        champion=state.champion,
        terms=terms_id,
        waits=outcome == "waiting" or (outcome == "passed" and applying.approval),
        best=best_of(int(version.version), evidence),
        evidence=f"gate/{terms_id}-{state.champion or 0}.json",
    )
    files.add(registry.workspace, version, verdict.evidence, asdict(evidence))
    verdict.record(registry, version)
    return verdict


def best_of(number: int, evidence: Evidence) -> int:
    leads = [(-rival.held_out.gain, rival.version) for rival in evidence.rivals]
    return max([(0.0, number), *leads])[1]


def evidence_of(registry: Registry, version: ModelVersion) -> Evidence | None:
    if not (verdict := Verdict.of(version)) or not verdict.evidence:
        return None
    return Evidence.from_json(read_json(registry.artifact(version, verdict.evidence)))


def _rules(registry: Registry, state: State, version: ModelVersion) -> Rules:
    return rules.in_force(registry, state) or rules.proposed_by(version)


def _terms_id(registry: Registry, state: State, version: ModelVersion) -> str:
    return f"{stable_hash(terms(version)['validation'], _rules(registry, state, version)):016x}"


def _rivals(registry: Registry, state: State) -> list[tuple[int, str]]:
    """A champion that a person chose against the measurements starts the line afresh."""
    if not (line := state.standing):
        return []
    champion = registry.find(state.name, line[-1])
    verdict, best = champion and Verdict.of(champion), None
    if verdict and verdict.passed:
        best = verdict.best or _best_on_record(registry, state)
    others = best in line[:-1] and best != line[-1] and registry.find(state.name, best)
    return [
        (line[-1], "the champion"),
        *([(best, "the best past champion")] if best and others else []),
    ]


def _best_on_record(registry: Registry, state: State) -> int | None:
    """Verdicts in format 1 name no best version, so their own scores have to do."""
    line = (
        version
        for version in registry.versions(state.name)
        if int(version.version) in state.standing
    )
    verdicts = ((Verdict.of(version), int(version.version)) for version in line)
    scores = [
        (*verdict.metrics.values(), n) for verdict, n in verdicts if verdict and verdict.metrics
    ]
    return int(max(scores)[-1]) if scores else None


def _refusals(registry: Registry, state: State, version: ModelVersion) -> int:
    """How many other challengers the present champion has outscored."""
    others = (v for v in registry.versions(state.name) if v.version != version.version)
    verdicts = filter(
        None, (Verdict.of(other) for other in others if "experiment" not in other.tags)
    )
    return sum(
        verdict.refused and bool(verdict.metrics) and not verdict.declined
        for verdict in verdicts
        if state.champion and verdict.champion == state.champion
    )
