"""What merging a dvc.yaml key by key cannot see: how its stages hang together."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

Pipeline = dict[str, Any]  # The values of one dvc.yaml.


def fit_registrations(merged: Pipeline, base: Pipeline, theirs: Pipeline) -> None:
    """A user's own stage that registers a built-in model follows the template's stage for it."""
    before, after = (
        {registers["name"]: registers for _, registers in _registering(side)}
        for side in (base, theirs)
    )
    for stage, registers in _registering(merged):
        old, new = (side.get(registers.get("name")) for side in (before, after))
        if not old or not new:
            continue
        registers.setdefault("kind", new["kind"])
        if registers.get("model") == old["model"] and old["model"] in _paths(stage, "deps"):
            registers["model"] = new["model"]
            for key in ("cmd", "deps"):
                stage[key] = _renamed(stage[key], old["model"], new["model"])


def follow_sections(merged: Pipeline, file: str, homes: Mapping[str, str]) -> None:
    """Let each stage's `params` find the sections that have left the main params.yaml."""
    for stage in _stages(merged).values():
        folder = os.path.join(os.path.dirname(file), stage.get("wdir", "."))
        if os.path.normpath(folder) == ".":
            for key in [key for key in stage.get("params", ()) if isinstance(key, str)]:
                if home := homes.get(key.partition(".")[0]):
                    stage["params"].remove(key)
                    stage["params"].append({home: [key]})


def drop_strays(merged: Pipeline, mine: Pipeline, theirs: Pipeline) -> None:
    """Leave out a new stage that belongs with ones that the user deleted, unless it is needed."""
    template = _stages(theirs)

    def is_stray(name: str) -> bool:
        stage, present = template[name], _stages(merged)
        missing = (other for key, other in template.items() if key not in present)
        needed = any(_feeds(stage, other) for other in present.values())
        return not needed and any(_feeds(stage, m) or _feeds(m, stage) for m in missing)

    new = [name for name in _stages(merged) if name not in _stages(mine)]
    while stray := next(filter(is_stray, new), None):
        new.remove(stray)
        del merged["stages"][stray]


def _stages(pipeline: Pipeline) -> dict[str, Any]:
    return {name: each.get("do", each) for name, each in (pipeline.get("stages") or {}).items()}


def _registering(pipeline: Pipeline) -> Iterator[tuple[Any, Any]]:
    for stage in _stages(pipeline).values():
        if registers := (stage.get("meta") or {}).get("registers"):
            yield stage, registers


def _paths(stage: Any, side: str) -> set[str]:
    items = stage.get(side) or ()
    return {path for item in items for path in ([item] if isinstance(item, str) else item)}


def _feeds(stage: Any, other: Any) -> bool:
    return bool(_paths(stage, "outs") & _paths(other, "deps"))


def _renamed(value: Any, old: str, new: str) -> Any:
    if isinstance(value, list):
        return [_renamed(item, old, new) for item in value]
    return re.sub(rf"(?<![\w/.-]){re.escape(old)}(?![\w.-])", new, value)
