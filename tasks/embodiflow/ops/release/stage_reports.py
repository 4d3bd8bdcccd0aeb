"""What the stages behind a version reported. They may write anything, so the rest is skipped."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embodiflow.files import read_json
from embodiflow.ops.release.loggable import curve_points, flattened, json_object


@dataclass(frozen=True)
class StageReport:
    folder: Path

    def counts(self) -> dict[str, int]:
        """The metrics that are whole numbers."""
        return {k: v for k, v in flattened(self._object("metrics.json")).items() if type(v) is int}

    def intervals(self) -> dict[str, Sequence[float]]:
        """Each is a value and the ends of its interval."""
        return {
            name: three
            for name, three in self._object("intervals.json").items()
            if isinstance(three, list) and len(three) == 3 and all(map(_is_number, three))
        }

    def errors(self) -> list[dict[str, Any]]:
        with suppress(OSError, ValueError, TypeError):
            return [row for row in read_json(self.folder / "errors.json") if isinstance(row, dict)]
        return []

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        found: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for number, line in enumerate(self._bytes("curves.jsonl").splitlines()):
            for name, value, step in curve_points(line, number, ""):
                if _is_number(value):
                    found[name].append((step, value))
        return found

    def pictures(self) -> Iterator[Path]:
        found = (path for kind in ("png", "gif") for path in sorted(self.folder.glob(f"*.{kind}")))
        return filter(Path.is_file, found)

    def _object(self, name: str) -> dict[str, Any]:
        return json_object(self._bytes(name)) or {}

    def _bytes(self, name: str) -> bytes:
        return path.read_bytes() if (path := self.folder / name).is_file() else b""


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
