"""One request's rows, and their answers as they come."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from embodiflow.hosting.rows import encode
from embodiflow.ops.server.refusals import Refusal

CHUNK_BYTES = 2**17


class Job:
    """Answers can be far larger than their rows, so long ones wait in a nameless file."""

    def __init__(self, rows: list[bytes], scratch: Path) -> None:
        self.rows, self.count, self.answered, self.size = rows, len(rows), 0, 0
        self.outcome: Future[Refusal | None] = Future()
        self._answers = SpooledTemporaryFile(CHUNK_BYTES, dir=str(scratch))  # noqa: SIM115
        self._lock = threading.Lock()

    @property
    def over(self) -> bool:
        """Whether it has been answered, has failed or has been given up."""
        return self.outcome.done()

    @property
    def left(self) -> int:
        return self.count - self.answered

    def add(self, answer: Any) -> None:
        """The answer to the next row."""
        try:
            line = encode(answer.tolist() if hasattr(answer, "tolist") else answer)
            with self._lock:
                if self.over:
                    return
                self.size += self._answers.write(b"\n" + line if self.answered else line)
                self.answered += 1
                self._answers.flush()
        except ValueError:
            self.end(Refusal(500, f"the model's answer to row {self.answered + 1} is not JSON"))
        except OSError as error:
            self.end(Refusal.of(error))
        if not self.left:
            self.end()

    def end(self, refusal: Refusal | None = None) -> None:
        with suppress(InvalidStateError):
            self.outcome.set_result(refusal)

    def answers(self) -> Iterator[bytes]:
        self._answers.seek(0)
        return (line.rstrip(b"\n") for line in self._answers)

    def answers_with_commas(self) -> Iterator[bytes]:
        """`size` bytes in all."""
        self._answers.seek(0)
        while chunk := self._answers.read(CHUNK_BYTES):
            yield chunk.replace(b"\n", b",")

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self.outcome.cancel()
            self._answers.close()
