"""The gate: a challenger and the champion, measured on the same current validation examples."""

import json
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json
from embodiflow.learning.measures import Measure, paired_interval
from embodiflow.ops.pipeline.store import Store
from embodiflow.ops.release.versions import CHALLENGER, Registry
from embodiflow.ops.system.processes import python_env, supervised


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    metrics: dict[str, float]
    champion: int | None = None  # The version that it was compared with.
    terms: str = ""

    @classmethod
    def of(cls, version: ModelVersion) -> "Verdict | None":
        return cls(**json.loads(version.tags["verdict"])) if "verdict" in version.tags else None

    def record(self, registry: Registry, version: ModelVersion) -> None:
        value = json.dumps(asdict(self))
        registry.client.set_model_version_tag(version.name, version.version, "verdict", value)


@dataclass(frozen=True)
class Assessment:
    metric: str = ""
    measure: Measure | None = None
    broken: str = ""


def waiting(registry: Registry, name: str) -> ModelVersion | None:
    """The challenger, unless it has been turned down on its present terms."""
    if name not in registry.names():
        return None
    history, _ = registry.state(name)
    number = registry.aliases(name).get(CHALLENGER)
    if number is None or any(event.version == number for event in history):
        return None
    version = registry.resolve(f"{name}/{number}")
    if "terms" not in version.tags:  # Its registration is not finished.
        return None
    verdict = Verdict.of(version)
    return (
        None
        if verdict and not verdict.passed and verdict.terms == terms(version)["id"]
        else version
    )


def terms(version: ModelVersion) -> dict[str, Any]:
    """The thresholds and validation data of the last run that produced this version."""
    if "terms" not in version.tags:
        raise EmbodiflowError(
            f"the registration of {version.name}/{version.version} was not finished: run again"
        )
    found: dict[str, Any] = json.loads(version.tags["terms"])
    return found


def judge(registry: Registry, version: ModelVersion, new: Assessment | None = None) -> Verdict:
    """Compare the version, which `new` may have measured already, with the champion. Record it."""
    rules, (_, champion) = terms(version), registry.state(version.name)
    if (known := Verdict.of(version)) and (known.champion, known.terms) == (champion, rules["id"]):
        return known
    new, old = new or assess(registry, version, rules), None
    if champion and new.measure:
        old = assess(registry, registry.resolve(f"{version.name}/{champion}"), rules)
        if old.broken:
            raise EmbodiflowError(
                f"{version.name}/{champion}, the champion, cannot be measured ({old.broken}). "
                f"To replace it: embodiflow promote {version.name} {version.version} --force"
            )
    passed, reason = decide(new, old, rules)
    metrics = {f"validation_{new.metric}": round(new.measure.value, 4)} if new.measure else {}
    verdict = Verdict(passed, reason, metrics, champion, rules["id"])
    verdict.record(registry, version)
    return verdict


def decide(new: Assessment, old: Assessment | None, rules: dict[str, Any]) -> tuple[bool, str]:
    if not new.measure:
        return False, f"it does not work: {new.broken[:1000]}"
    score = f"validation {new.metric} {new.measure.value:.1f}"
    if not new.measure.value >= rules["floor"]:
        return False, f"{score} is under the floor of {rules['floor']:g}"
    if not old or not old.measure:
        return True, f"{score} clears the floor of {rules['floor']:g}"
    low, high = paired_interval(new.measure, old.measure, rules["confidence"])
    passed = low >= -rules["margin"]
    return passed, (
        f"{score} against the champion's {old.measure.value:.1f}: the {rules['confidence']:.0%} "
        f"interval of the difference, {low:+.1f} to {high:+.1f}, "
        f"{'is within' if passed else 'reaches below'} the margin of {rules['margin']:g}"
    )


def assess(registry: Registry, version: ModelVersion, rules: dict[str, Any]) -> Assessment:
    """Load the version as it is registered, in a process of its own, and score it."""
    workspace = registry.workspace
    with tempfile.TemporaryDirectory(dir=workspace.home) as name:
        folder, [validation] = Path(name), rules["validation"]
        Store(workspace).restore(rules["validation"], folder)
        paths = {
            "model": registry.model_folder(version),
            "validation": validation,
            "out": "out.json",
        }
        command = [sys.executable, "-m", "embodiflow.stages", "assess"]
        command += [f"--{key}={path}" for key, path in paths.items()]
        with supervised(command, cwd=folder, env=python_env(), stderr=subprocess.PIPE) as process:
            complaints = process.communicate()[1].strip().splitlines()
        if process.returncode:
            cause = complaints[-1] if complaints else f"exit status {process.returncode}"
            raise EmbodiflowError(f"could not measure {version.name}/{version.version}: {cause}")
        found = read_json(folder / "out.json")
    return (
        Assessment(found["metric"], Measure(**found["measure"]))
        if "measure" in found
        else Assessment(**found)
    )
