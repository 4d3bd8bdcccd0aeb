"""An exported folder, loaded into this process."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from embodiflow.errors import BrokenModelError
from embodiflow.files import read_json
from embodiflow.hosting.client import EXPORT_RECORD
from embodiflow.hosting.rows import conform


class Export:
    def __init__(self, folder: Path | str) -> None:
        self.record = read_json((folder := Path(folder).absolute()) / EXPORT_RECORD)
        for name, size in self.record["sizes"].items():  # Checksums would slow every start.
            if not (folder / name).is_file() or (folder / name).stat().st_size != size:
                raise BrokenModelError(f"{folder / name} is missing or damaged: copy it again")
        self.model = resolve_name(self.record["kind"]).load_export(folder / self.record["model"])

    def predict(self, rows: Sequence[Any]) -> Any:
        """The answer to each row. A bare value stands for a row's first column."""
        signature = self.record["signature"]
        rows = [conform(row, signature, f"row {number}") for number, row in enumerate(rows, 1)]
        return self.model.predict(rows) if rows else []
