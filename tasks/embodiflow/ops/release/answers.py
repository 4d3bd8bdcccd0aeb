"""A version's answers to the gate's questions, kept so that a champion need not give them again."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import BrokenModelError
from embodiflow.files import read_json
from embodiflow.kind import Answering, Row
from embodiflow.learning.job import stable_hash
from embodiflow.ops.release import files
from embodiflow.ops.release.versions import Registry

FILE = "gate/answers.json"


class Remembering:
    """A model that is asked only the rows that it has not answered before."""

    def __init__(self, model: Answering, known: dict[str, Any]) -> None:
        self.model, self.known = model, known

    def predict(self, rows: Sequence[Row]) -> list[Any]:
        keys = [f"{stable_hash(json.dumps(row, sort_keys=True)):x}" for row in rows]
        if new := {key: row for key, row in zip(keys, rows, strict=True) if key not in self.known}:
            self.known.update(zip(new, self.model.predict(list(new.values())), strict=True))
        return [self.known[key] for key in keys]


@contextmanager
def remembering(registry: Registry, version: ModelVersion, model: Answering) -> Iterator[Answering]:
    """Only for a model that can be continued, since that one meets a challenger so often."""
    if "continuable" not in version.tags:
        yield model
        return
    known: dict[str, Any] = {}
    if is_kept := "answers" in version.tags:
        with suppress(BrokenModelError, ValueError):  # It can always be asked again.
            known = read_json(registry.artifact(version, FILE))
    yield Remembering(model, known)
    if known and not is_kept:
        files.add(registry.workspace, version, FILE, known)
        registry.tag(version, "answers", FILE)
