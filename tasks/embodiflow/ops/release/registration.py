"""From a stage's output to a registered version: exactly one for each distinct model."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.learning.job import stable_hash
from embodiflow.learning.manifest import read_manifest
from embodiflow.ops.pipeline.graph import (
    Entry,
    Graph,
    file_name,
    outputs,
    read_graph,
    with_ancestors,
)
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.release.origin import describe_origin
from embodiflow.ops.release.packaging import save_pyfunc
from embodiflow.ops.release.tracking import Run, reports_of
from embodiflow.ops.release.versions import CHALLENGER, Registry
from embodiflow.ops.system.events import say
from embodiflow.params.checking import Params, load_params
from embodiflow.params.meta import Registers
from embodiflow.reports.cards import ABOUT, model_card, version_card


@dataclass(frozen=True)
class Candidate:
    """A trained model, and the terms on which the gate is to judge it."""

    name: str
    digest: str
    terms: dict[str, object]

    @classmethod
    def of(cls, registers: Registers, produced: Mapping[str, str], params: Params) -> "Candidate":
        name, gate = registers.name, params.gate
        if name not in ABOUT:
            raise EmbodiflowError(f"cannot register {name}: the models are {', '.join(ABOUT)}")
        if name not in gate.models:
            raise EmbodiflowError(f"bad parameters: gate.models.{name}: missing")
        terms = asdict(gate.models[name]) | {
            "confidence": gate.confidence,
            "approval": gate.approval,
            "validation": {registers.validation: produced[registers.validation]},
        }
        return cls(name, produced[registers.model], terms | {"id": f"{stable_hash(terms):016x}"})

    def versions(self, registry: Registry) -> list[ModelVersion]:
        return [v for v in registry.versions(self.name) if v.tags["digest"] == self.digest]

    def is_registered(self, registry: Registry) -> bool:
        found = self.versions(registry)
        return len(found) == 1 and json.loads(found[0].tags.get("terms", "null")) == self.terms


def register(snapshots: Snapshots, commit: str, address: str, entries: Mapping[str, Entry]) -> int:
    """Register the model that a stage vouches for, unless it is there. Return its version."""
    workspace, registry = snapshots.workspace, Registry(snapshots.workspace)
    with snapshots.opened(commit, f"register-{file_name(address)}") as clone:
        graph = read_graph(clone)
        registers = graph[address].meta.registers
        assert registers
        stages = with_ancestors(graph, [address])
        entries = {name: entries[name] for name in stages}
        candidate = Candidate.of(registers, outputs(stages, entries), load_params(clone))
        name = candidate.name
        if candidate.is_registered(registry):
            return int(candidate.versions(registry)[0].version)
        snapshots.store.push(outputs(stages, entries).values())
        with workspace.lock("registry"):
            registry.create(name, model_card(name))
        if not candidate.versions(registry):
            result = snapshots.record(clone, graph, entries, f"Results behind {name}")
            _create_version(snapshots, registry, clone, result, graph, entries, candidate)
        # Two machines can both have found nothing. The earlier version stands.
        first, *twins = candidate.versions(registry)
        for twin in twins:
            registry.client.delete_model_version(name, twin.version)
        number = int(first.version)
        # A version that has been champion never challenges again: that would undo a rollback.
        if all(event.version != number for event in registry.history(name)):
            registry.client.set_registered_model_alias(name, CHALLENGER, first.version)
        registry.client.set_model_version_tag(
            name, first.version, "terms", json.dumps(candidate.terms)
        )
        say(f"{name}: version {number} is registered")
        return number


def _create_version(
    snapshots: Snapshots,
    registry: Registry,
    clone: Path,
    commit: str,
    graph: Graph,
    entries: Mapping[str, Entry],
    candidate: Candidate,
) -> None:
    *_, last = stages = [graph[address] for address in entries]
    registers, produced = last.meta.registers, outputs(graph, entries)
    assert registers
    reports = {report: stage for stage in stages for report in reports_of(stage, clone)}
    needed = [registers.model, *(str(report.relative_to(clone)) for report in reports)]
    snapshots.store.restore({path: produced[path] for path in needed}, clone)
    manifest = read_manifest(clone / registers.model, candidate.name)
    origin = describe_origin(clone, commit, graph, entries, manifest)
    metrics = {
        k: v for r in reports_of(last, clone) for k, v in read_json(r / "metrics.json").items()
    }

    data = {path: md5 for path, md5 in produced.items() if path not in needed}
    run = Run(snapshots.workspace, candidate.name, commit, origin["params"], data)
    for report, stage in reports.items():
        run.log_report(report, "" if stage is last else f"{stage.task_id}/")
    run.client.log_dict(run.id, origin, "lineage.json")
    with tempfile.TemporaryDirectory(dir=clone) as folder:
        save_pyfunc(clone / registers.model, Path(folder, "pyfunc"))
        run.client.log_artifacts(run.id, f"{folder}/pyfunc", "model")
    run.client.set_terminated(run.id)
    tags = {
        "digest": candidate.digest,
        "commit": commit,
        "metrics": json.dumps(metrics),
        "headline": json.dumps(registers.headline),
    }
    card = version_card(candidate.name, origin, metrics, registers.headline)
    source = f"{run.info.artifact_uri}/model"
    run.client.create_model_version(candidate.name, source, run.id, tags, description=card)
