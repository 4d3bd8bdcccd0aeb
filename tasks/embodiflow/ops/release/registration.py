"""From a stage's output to a registered version: exactly one for each distinct model."""

import json
import math
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError, EmbodiflowError
from embodiflow.files import read_json
from embodiflow.hosting.checksum import checksum, md5
from embodiflow.hosting.client import RECORD
from embodiflow.kind import Card, is_built_in
from embodiflow.learning import manifest
from embodiflow.learning.job import stable_hash
from embodiflow.ops.pipeline.graph import (
    Entry,
    Graph,
    file_name,
    outputs,
    read_graph,
    with_ancestors,
)
from embodiflow.ops.pipeline.snapshots import Snapshots, experiment
from embodiflow.ops.release import files, gate, origin, rules
from embodiflow.ops.release.about import About
from embodiflow.ops.release.code import Code
from embodiflow.ops.release.loggable import json_object
from embodiflow.ops.release.measuring import TRAINED
from embodiflow.ops.release.packaging import packaged
from embodiflow.ops.release.runs import Run
from embodiflow.ops.release.tracking import reports_of
from embodiflow.ops.release.versions import CHALLENGER, Registry, marks
from embodiflow.ops.system.events import say
from embodiflow.params.checking import load_params
from embodiflow.params.files import flattened
from embodiflow.params.meta import Registers
from embodiflow.reports.cards import model_card, version_card

MAX_METRICS = 60  # In a version's tag, whose length MLflow limits. Its run has them all.


@dataclass(frozen=True)
class Candidate:
    """The model that a stage vouches for, in an open snapshot."""

    clone: Path
    graph: Graph
    entries: dict[str, Entry]  # Of that stage, which is last, and of all that it needs.
    registers: Registers
    hashes: dict[str, str]  # Of the model and its data.
    code: Code
    terms: dict[str, Any]
    experiment: list[str]  # The settings that `--set` changed.

    @classmethod
    def of(
        cls, clone: Path, graph: Graph, address: str, entries: Mapping[str, Entry]
    ) -> "Candidate":
        stages = with_ancestors(graph, [address])
        assert (registers := graph[address].meta.registers)
        own = {name: entries[name] for name in stages}
        read = {
            p: h for a, stage in stages.items() for p, h in stage.hashes(own[a], "deps").items()
        }
        # Without `checks`, its training data shows whether a slice outside validation is forgotten.
        checks = registers.checks or (None if is_built_in(registers.kind) else registers.train)
        known, judged = read | outputs(stages, own), (registers.validation, checks)
        paths = list(filter(None, (registers.model, registers.train, *judged)))
        if unknown := [path for path in paths if path not in known]:
            raise EmbodiflowError(
                f"cannot register {registers.name}: {unknown[0]} is not among the deps or outs of "
                f"{address}, or of a stage before it"
            )
        settings = [(stage.params(), stage.command) for stage in stages.values()]
        terms = asdict(load_params(clone).gate.rules(registers.name))
        terms["validation"] = {path: known[path] for path in judged if path}
        hashes = {path: known[path] for path in paths}
        code = Code(clone, registers.kind, settings)
        return cls(clone, graph, own, registers, hashes, code, terms, experiment(clone))

    def versions(self, registry: Registry) -> list[ModelVersion]:
        identity = self.hashes[self.registers.model], self.code.fingerprint()
        versions = registry.versions(self.registers.name)
        return [v for v in versions if (v.tags["digest"], v.tags.get("code", "")) == identity]

    def is_registered(self, registry: Registry) -> bool:
        """Whether registering it would change nothing."""
        if len(found := self.versions(registry)) != 1 or "terms" not in (tags := found[0].tags):
            return False
        if self.experiment:
            return True
        state = registry.state(self.registers.name)
        overlooked = state.challenger != int(found[0].version)
        return (
            json.loads(tags["terms"]) == self.terms
            and "experiment" not in tags
            and not (overlooked and gate.may_challenge(registry, state, found[0]))
        )


def register(snapshots: Snapshots, commit: str, address: str, entries: Mapping[str, Entry]) -> int:
    """Register the model that a stage vouches for, unless it is there. Return its version."""
    registry = Registry(snapshots.workspace)
    with snapshots.opened(commit, f"register-{file_name(address)}") as clone:
        candidate = Candidate.of(clone, read_graph(clone), address, entries)
        if candidate.is_registered(registry):
            return int(candidate.versions(registry)[0].version)
        snapshots.store.keep(candidate.hashes, clone)  # Data that is in git has to reach the gate.
        produced = outputs(candidate.graph, candidate.entries) | candidate.hashes
        snapshots.store.push(produced.values())
        if not candidate.versions(registry):
            _create_version(snapshots, registry, candidate)
        # Two machines can both have found nothing. The earlier version stands.
        first, *twins = candidate.versions(registry)
        for twin in twins:
            registry.client.delete_model_version(twin.name, twin.version)
        _enter(registry, first, candidate)
        return int(first.version)


def _enter(registry: Registry, version: ModelVersion, candidate: Candidate) -> None:
    """Set its terms, and let it challenge. An experiment may only be a model's first champion."""
    name, settings = version.name, candidate.experiment
    state = registry.state(name)
    contested = state.standing or gate.challenger(registry, name)
    aside = settings and (contested or any(each.startswith("gate") for each in settings))
    if not settings and "experiment" in version.tags:
        registry.client.delete_model_version_tag(name, version.version, "experiment")
        del version.tags["experiment"]
    version.tags["terms"] = json.dumps(candidate.terms)
    text = f"{name}: version {version.version} is registered"
    if aside:
        text += f" as an experiment. To promote it: embodiflow promote {name} {version.version}"
    else:
        proposed = rules.proposed_by(version)
        if looser := rules.how_to_loosen(name, proposed, rules.tighten(registry, name, proposed)):
            text += f". {looser}"
        if gate.may_challenge(registry, state := registry.state(name), version):
            registry.client.set_registered_model_alias(name, CHALLENGER, version.version)
        elif marks(version) & state.rolled_back():
            text += ". This model was rolled back, so it does not challenge"
        elif version.tags.get("parent") in state.rolled_back():
            text += f". Its parent was rolled back, so it does not challenge. {gate.AFRESH}"
    registry.tag(version, "terms", version.tags["terms"])
    say(text)


def _create_version(snapshots: Snapshots, registry: Registry, candidate: Candidate) -> None:
    clone, graph, entries = candidate.clone, candidate.graph, candidate.entries
    registers, name = candidate.registers, candidate.registers.name
    commit = snapshots.record(clone, graph, entries, f"Results behind {name}")
    *_, last = stages = [graph[address] for address in entries]
    reports = {report: stage for stage in stages for report in reports_of(stage, clone)}
    data = outputs(graph, entries) | candidate.hashes
    shown = {path: data.pop(path) for path in (str(r.relative_to(clone)) for r in reports)}
    snapshots.store.restore(shown | candidate.hashes, clone)
    model, digest = clone / registers.model, data.pop(registers.model)
    weights = checksum(model, without=manifest.FILE)
    written = read_json(model / manifest.FILE) if (model / manifest.FILE).exists() else {}
    lineage = origin.describe_origin(clone, commit, graph, entries, written)
    lineage["packages"] = candidate.code.packages | lineage["packages"]
    continuing = (s for s in stages if s.meta.continues and s.meta.continues.name == name)
    parents = [stage.parent(entries[stage.address]) for stage in continuing]
    lineage["parent"] = next(filter(None, parents), None)
    metrics = _metrics(reports_of(last, clone))

    with tempfile.TemporaryDirectory(dir=clone) as folder:
        package = Path(folder, "pyfunc")
        about, trained = _package(candidate, lineage["upstream"], package)
        registry.create(name, model_card(name, about.card))
        run = Run(snapshots.workspace, name, commit, lineage["params"], data)
        for report, stage in reports.items():
            run.log_report(report, "" if stage is last else f"{stage.task_id}/")
        run.client.log_dict(run.id, lineage, origin.FILE)
        run.client.log_text(run.id, json.dumps(trained), TRAINED)
        run.client.log_artifacts(run.id, str(package), "model")
        run.client.set_terminated(run.id)
        tags = {
            "digest": digest,
            "weights": weights,
            "code": candidate.code.fingerprint(),
            "record": md5(package / RECORD),
            "commit": commit,
            "parent": lineage["parent"],
            "continuable": "yes" if parents else "",
            "about": about.to_tag(),
            "metrics": json.dumps(metrics),
            "headline": json.dumps(registers.headline),
            "experiment": " ".join(candidate.experiment)[:1000],
        }
    card = version_card(about.card, lineage, metrics, registers.headline)
    source, tags = f"{run.info.artifact_uri}/model", {k: v for k, v in tags.items() if v}
    earlier = registry.versions(name)
    version = run.client.create_model_version(name, source, run.id, tags, description=card)
    if earlier:
        files.share_large_files(registry.workspace, version, earlier[-1])


def _package(
    candidate: Candidate, upstream: dict[str, str], target: Path
) -> tuple[About, list[int]]:
    """Write the MLflow model. Return what its kind says of it, and of its training examples."""
    clone, registers = candidate.clone, candidate.registers
    train = {path: candidate.hashes[path] for path in filter(None, [registers.train])}
    try:
        with packaged(clone / registers.model, registers.kind, candidate.code, target) as hosted:
            ids = {id for path in train for id in hosted.call("trained_on", clone / path)}
            task = hosted.call("task", clone / registers.validation)
    except BrokenModelError as error:
        raise EmbodiflowError(
            f"cannot register {registers.name} as {registers.kind}: {error}"
        ) from None
    card, scoring = Card(**hosted.contract["card"]), candidate.code.scoring()
    return About(registers.kind, card, task, upstream, train, scoring), sorted(
        map(stable_hash, ids)
    )


def _metrics(reports: list[Path]) -> dict[str, float]:
    paths = (file for report in reports if (file := report / "metrics.json").is_file())
    values = {k: v for f in paths for k, v in flattened(json_object(f.read_bytes()) or {}).items()}
    numbers = ((k, v) for k, v in values.items() if isinstance(v, int | float) and math.isfinite(v))
    return dict(list(numbers)[:MAX_METRICS])
