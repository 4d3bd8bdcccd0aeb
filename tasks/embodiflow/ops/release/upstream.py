"""Models that are built on others, as the follower is on the encoder."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError
from embodiflow.ops.release.about import about
from embodiflow.ops.release.gate import Verdict
from embodiflow.ops.release.versions import AbsentError, Registry


class Objection(NamedTuple):
    reason: str
    final: bool  # The upstream version was turned down, and is not merely undecided.


def objection(registry: Registry, version: ModelVersion) -> Objection | None:
    """Why a version may not go into service: something in it has never been fit to."""
    for name, digest in _built_on(registry, version).items():
        try:
            state = registry.state(name)
        except AbsentError:
            return Objection(f"it is built on {name}, which is not registered", False)
        same = [each for each in registry.versions(name) if each.tags["digest"] == digest]
        in_line = any(int(each.version) in state.standing for each in same)
        if in_line or digest in state.served():
            continue
        what = f"{name}/{same[-1].version}" if same else f"a version of {name}"
        if digest in state.rolled_back():
            return Objection(f"it is built on {what}, which was rolled back", True)
        if same and (verdict := Verdict.of(same[-1])) and verdict.refused:
            return Objection(f"it is built on {what}, which was refused", True)
        return Objection(f"it is built on {what}, which has not been promoted", False)
    return None


def dependants(registry: Registry, name: str) -> Iterator[str]:
    """The models whose champion or challenger is built on a version of this one."""
    for other in registry.names():
        versions = (registry.find(other, number) for number in registry.aliases(other).values())
        if any(name in _built_on(registry, version) for version in versions if version):
            yield other


def is_behind(registry: Registry, name: str, sources: list[str]) -> bool:
    """Whether no version has yet been built on the champion of one of the sources."""
    built_on = [_built_on(registry, version) for version in registry.versions(name)]
    for source in sources:
        with suppress(AbsentError):
            tags = registry.resolve(source).tags
            is_new = all(upstream.get(source) != tags["digest"] for upstream in built_on)
            if is_new and "experiment" not in tags:  # No run builds on what `--set` made.
                return True
    return False


def _built_on(registry: Registry, version: ModelVersion) -> dict[str, str]:
    try:
        return about(registry, version).upstream
    except BrokenModelError:
        return {}  # Its files are gone, so it can serve nothing.
