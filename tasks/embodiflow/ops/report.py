"""Gathering what the HTML report shows. It reads the registry, and measures nothing."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError, EmbodiflowError
from embodiflow.evidence import Evidence, further
from embodiflow.files import read_json
from embodiflow.kind import is_built_in
from embodiflow.ops.lineage import lineage
from embodiflow.ops.promotion import history
from embodiflow.ops.registry import VersionSummary, summaries
from embodiflow.ops.release import attention, files, gate, rules
from embodiflow.ops.release.about import About, about
from embodiflow.ops.release.measuring import TRAINED
from embodiflow.ops.release.origin import changes, origin_of
from embodiflow.ops.release.stage_reports import StageReport
from embodiflow.ops.release.tracking import REPORTS
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.system.paths import Workspace
from embodiflow.reports import findings, page, scores
from embodiflow.reports.charts import Chart

MAX_VERSIONS, MAX_EVENTS, MAX_CURVES = 20, 10, 12


def report(path: Path = Path("build/report.html"), workspace: Workspace | None = None) -> Path:
    """Write one self-contained page about every model."""
    registry = Registry(workspace or Workspace.find())
    if not (sections := [_Model(registry, name).section() for name in registry.names()]):
        raise EmbodiflowError("no model is registered yet. Train them with: embodiflow run")
    text = page.render(registry.workspace.root.name, sections)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise EmbodiflowError(f"cannot write {path}: {error.strerror}") from error
    return path


class _Model:
    """One model's section. A file that cannot be read costs only the part that needs it."""

    def __init__(self, registry: Registry, name: str) -> None:
        self.registry, self.name, self.state = registry, name, registry.state(name)
        self.versions = {int(version.version): version for version in registry.versions(name)}
        self.summaries = {each.version: each for each in summaries(registry, name)}
        aliased = dict.fromkeys((self.state.champion, self.state.challenger))
        self.current = [number for number in aliased if number and number in self.versions]
        self.damage: dict[int, str] = {}

    def section(self) -> page.Section:
        registry, state, current = self.registry, self.state, self.current
        for number in current:
            with self._reading(version := self.versions[number]):
                files.package(registry.workspace, version)
        section = page.Section(
            self.name,
            list(attention.notices(registry, state, list(self.versions.values()))),
            versions=list(self._latest()),
            version_count=len(self.versions),
            rules=asdict(applying) if (applying := rules.in_force(registry, state)) else {},
            history=history(self.name, registry.workspace)[-MAX_EVENTS:],
        )
        if shown := current[:1] or list(self.versions)[-1:]:
            section.shown = self._details(self.versions[shown[0]])
        if current[1:]:
            section.challenger = next(v for v in section.versions if v.number == current[1])
            section.comparison = self._comparison(self.versions[current[1]])
        section.notices[:0] = (
            page.Notice("Damaged files", self.damage[n]) for n in current if n in self.damage
        )
        return section

    @contextmanager
    def _reading(self, version: ModelVersion) -> Iterator[None]:
        try:
            yield
        except (BrokenModelError, FileNotFoundError, ValueError) as error:
            said = f"A file of {self.name}/{version.version} cannot be read: {error}."
            text = str(error) if isinstance(error, BrokenModelError) else said
            self.damage.setdefault(int(version.version), text)

    def _evidence(self, version: ModelVersion) -> Evidence | None:
        with self._reading(version):
            return gate.evidence_of(self.registry, version)
        return None

    def _latest(self) -> Iterator[page.Version]:
        """Two scores are of the same data if their examples are, or failing those, their files."""
        before: tuple[Any, set[tuple[str, str]]] | None = None
        for number in sorted({*list(self.versions)[-MAX_VERSIONS:], *self.current}):
            version, summary = self.versions[number], self.summaries[number]
            evidence, other_data = self._evidence(version), False
            if figure := _validation(summary, evidence):
                data = json.loads(version.tags.get("terms", "{}")).get("validation")
                examples = {(r.id, r.expected) for r in evidence.held_out} if evidence else set()
                if before:
                    both = examples and before[1]
                    other_data = examples != before[1] if both else data != before[0]
                before = data, examples
            reason = summary.verdict["reason"] if summary.verdict else ""
            yield page.Version(number, summary.status, reason, figure, other_data)

    def _comparison(self, version: ModelVersion) -> list[findings.Table]:
        verdict, changed = gate.Verdict.of(version), {}
        if rival := self.versions.get((verdict.champion if verdict else self.state.champion) or 0):
            with self._reading(rival):
                old = origin_of(self.registry, rival)
                with self._reading(version):
                    changed = changes(old, origin_of(self.registry, version))
        return list(findings.challenge(int(version.version), self._evidence(version), changed))

    def _details(self, version: ModelVersion) -> page.Details:
        registry, summary = self.registry, self.summaries[number := int(version.version)]
        shown, facts = page.Details(number, number == self.state.champion), None
        if (evidence := self._evidence(version)) and evidence.held_out:
            shown.weaknesses = list(findings.weaknesses(evidence.held_out, evidence.metric))
        with self._reading(version):
            facts = about(registry, version)
            shown.card, shown.task, shown.training_files = facts.card, facts.task, [*facts.train]
            if facts.train and "record" in version.tags:
                shown.training_examples = len(read_json(registry.artifact(version, TRAINED)))
        reports: dict[str, StageReport] = {}
        with self._reading(version):
            shown.origin = lineage(f"{self.name}/{number}", registry.workspace)
            if folders := _report_folders(shown.origin["stages"]):
                root = registry.artifact(version, "reports")
                reports = {stage: StageReport(root / name) for stage, name in folders.items()}
        *_, last = shown.origin.get("stages") or [""]
        _add_reports(shown, reports, last)
        figures = _figures(summary, facts, reports.get(last))
        first = [key for key in summary.headline if key in figures] or list(figures)[:3]
        parts = further(evidence.held_out if evidence else ()).items()
        more = (scores.on_validation(name, results, None) for name, results in parts)
        own = (_validation(summary, evidence), *more, *(figures[key] for key in first))
        shown.scores = [figure for figure in own if figure]
        shown.other_scores = [figure for key, figure in figures.items() if key not in first]
        return shown


def _validation(summary: VersionSummary, evidence: Evidence | None) -> scores.Figure | None:
    recorded = summary.verdict["metrics"] if summary.verdict else {}
    key, value = next(iter(recorded.items()), ("", None))
    metric = evidence.metric if evidence else key.removeprefix("validation_")
    return scores.on_validation(metric, evidence.held_out if evidence else (), value)


def _report_folders(stages: Mapping[str, Any]) -> dict[str, str]:
    outs = ((stage, out) for stage, sides in stages.items() for out in sides["outs"])
    return {stage: PurePosixPath(out).name for stage, out in outs if f"/{REPORTS}/" in f"/{out}"}


def _figures(
    summary: VersionSummary, facts: About | None, written: StageReport | None
) -> dict[str, scores.Figure]:
    """The metrics of the stage that registered it."""
    judged = summary.verdict["metrics"] if summary.verdict else {}
    metrics = {key: value for key, value in summary.metrics.items() if key not in judged}
    metric, built_in = (facts.card.metric, is_built_in(facts.kind)) if facts else ("", False)
    return scores.reported(metrics, written.intervals() if written else {}, metric, built_in)


def _add_reports(shown: page.Details, reports: Mapping[str, StageReport], last: str) -> None:
    counted = ((stage, written.counts()) for stage, written in reports.items() if stage != last)
    shown.counts = {stage: counts for stage, counts in counted if counts}
    shown.pictures = [path for written in reports.values() for path in written.pictures()]
    curves = (
        Chart.of_curve(f"{stage}: {name.replace('_', ' ')}", points)
        for stage, written in reports.items()
        for name, points in written.curves().items()
    )
    shown.curves = list(islice(curves, MAX_CURVES))
    listed = ((stage, written.errors()) for stage, written in reports.items())
    shown.errors = [findings.listed_errors(stage, rows) for stage, rows in listed if rows]
