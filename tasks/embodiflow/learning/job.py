"""What long work needs from its surroundings: a seed, somewhere to report, and checkpoints."""

import csv
import hashlib
import io
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embodiflow.files import write_json, write_jsonl

PROGRESS_SECONDS = 10
CHECKPOINT_SECONDS = 30  # The least gap between two.
CHECKPOINT_SHARE = 0.05  # The most of the time that they take.


def stable_hash(*parts: object) -> int:
    """63 bits that are the same in every process, unlike `hash`."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8]) >> 1


@dataclass
class Job:
    """One run of a stage. With no folders given it writes nothing, which suits a notebook."""

    seed: int = 0
    report: Path | None = None
    checkpoints: Path | None = None
    quiet: bool = False
    curves: list[dict[str, float]] = field(default_factory=list)
    _saves: bool = True
    _shown: tuple[float, int] | None = None
    _saved: float = field(default_factory=time.monotonic)
    _saving_took: float = 0

    def follower(self) -> "Job":
        """The job of a helper process, which resumes with this one but writes nothing."""
        return Job(self.seed, None, self.checkpoints, quiet=True, _saves=False)

    def progress(self, what: str, done: int, total: int, **values: float) -> None:
        """Print a line at the start, at the end, and every few seconds between."""
        now = time.monotonic()
        parts = [f"{what} {done}/{total}", *(f"{k} {v:.3g}" for k, v in values.items())]
        if self._shown and done < total:
            then, done_then = self._shown
            if now - then < PROGRESS_SECONDS or done <= done_then:
                return
            parts.append(f"{(total - done) * (now - then) / (done - done_then):.0f} s left")
        self._shown = (now, done) if done < total else None
        if not self.quiet:
            print(", ".join(parts), flush=True)

    def each[T](self, what: str, items: Iterable[T], total: int) -> Iterator[T]:
        for done, item in enumerate(items, 1):
            self.progress(what, done, total)
            yield item

    def log(self, step: int, **values: float) -> None:
        """Add a point to the curves, which are followed live as JSON Lines."""
        self.curves.append({"step": step, **values})
        if self.report:
            self.report.mkdir(parents=True, exist_ok=True)
            with (self.report / "curves.jsonl").open("a") as file:
                print(json.dumps(self.curves[-1]), file=file)

    def finish(self, metrics: Mapping[str, float]) -> None:
        """Write the metrics, and the curves again as CSV, since DVC cannot plot JSON Lines."""
        if not self.report:
            return
        write_json(self.report / "metrics.json", {k: round(v, 4) for k, v in metrics.items()})
        if self.curves:
            columns = dict.fromkeys(name for point in self.curves for name in point)
            with (self.report / "curves.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, columns)
                writer.writeheader()
                writer.writerows(self.curves)

    def attach(self, name: str, content: Any) -> None:
        """Add a file to the report: bytes as they are, anything else as JSON."""
        if self.report and isinstance(content, bytes):
            (self.report / name).write_bytes(content)
        elif self.report:
            write_json(self.report / name, content)

    def checkpoint(self, state: Callable[[], dict[str, Any]], last: bool = False) -> None:
        """Save `state()` if it is time. The last state is kept in case storing the result fails."""
        usual = max(CHECKPOINT_SECONDS, self._saving_took / CHECKPOINT_SHARE)
        interval = float(os.environ.get("EMBODIFLOW_CHECKPOINT_SECONDS", usual))
        due = (start := time.monotonic()) - self._saved >= interval or last
        if due and self._saves and self.checkpoints:
            import torch

            self.checkpoints.mkdir(parents=True, exist_ok=True)
            partial = self.checkpoints / "partial"
            # Through memory, since torch.save reports a full disk as a corrupt archive.
            torch.save({**state(), "curves": self.curves}, saved := io.BytesIO())
            with partial.open("wb") as file:
                file.write(saved.getbuffer())
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self.checkpoints / "state.pt")
            self._saved = time.monotonic()
            self._saving_took = self._saved - start

    def resume(self) -> dict[str, Any] | None:
        """The state that an interrupted try at the same work saved."""
        if not self.checkpoints or not (self.checkpoints / "state.pt").exists():
            return None
        import torch

        state = torch.load(self.checkpoints / "state.pt", map_location="cpu", weights_only=True)
        self.curves = state.pop("curves")
        if not self.quiet:
            print(f"resuming from step {state['step']}", flush=True)
        if self.report:
            write_jsonl(self.report / "curves.jsonl", self.curves)
        return state
