"""The caller's side of a hosted version."""

import json
import os
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from ..errors import BrokenModelError, EmbodiflowError, TransientError
from ..kind import Row
from .checksum import checksum

RECORD = "version.json"  # Names the kind and the model. Versions in format 1 have none.
EXPORT_RECORD = "export.json"  # The same for an export, with its requirements and its origin.
# An export is written on the CPU, from weights that have not been rounded.
FOR_EXPORT = {"EMBODIFLOW_PRECISION": "fp32", "CUDA_VISIBLE_DEVICES": ""}
_ERRORS = {"input": EmbodiflowError, "machine": TransientError, "model": BrokenModelError}


class Worker:
    """A process that ends with this object. It imports `libraries` while it waits for a version."""

    def __init__(
        self, libraries: Sequence[str] = (), variables: dict[str, str] | None = None
    ) -> None:
        """`variables` are added to its environment."""
        ours, theirs = socket.socketpair()
        script = Path(__file__).with_name("worker.py")
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", script, str(theirs.fileno()), *libraries],
                stdin=subprocess.PIPE,  # Its end tells the worker that this process has gone.
                stdout=2,  # What a model prints is no part of a command's result.
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=os.environ | (variables or {}),
            )
        self.owner, self._connection = os.getpid(), Connection(ours.detach())
        self.close = weakref.finalize(self, _end, self.process, self.owner)

    @property
    def usable(self) -> bool:
        return self.owner == os.getpid() and self.process.poll() is None

    def ask(self, *request: Any) -> Any:
        try:
            self._connection.send(request)
            fault, reply = self._connection.recv()
        except BaseException as error:
            self.close()  # Its reply could otherwise be taken for the next question's.
            if not isinstance(error, EOFError | ConnectionError):
                raise
            if (status := self.process.returncode) == -9:
                raise TransientError("its process was killed, perhaps for lack of memory") from None
            raise BrokenModelError(f"its process ended with status {status}") from None
        if fault:
            raise _ERRORS[fault](reply)
        return reply


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if owner == os.getpid():
        process.kill()
        process.communicate()


class Hosted:
    """A version's files or an export's, answering through the contract of `kind.Kind`."""

    def __init__(self, folder: Path, worker: Worker | None = None) -> None:
        self.folder, self._lock = folder.absolute(), threading.Lock()
        self._open(worker or Worker())

    def call(self, operation: str, *arguments: Any) -> Any:
        """A method of `worker.Host`. A process that has died is replaced."""
        with self._lock:
            if not self._worker.usable:
                self._open(Worker())
            return self._worker.ask(operation, *arguments)

    def loaded(self) -> Self:
        self.call("load")
        return self

    def predict(self, rows: Sequence[Row]) -> Any:
        return self.call("predict", list(map(dict, rows)))

    def predict_frame(self, frame: Any) -> Any:
        """For MLflow, which makes a data frame of a request and may leave one column unnamed."""
        if len(self.inputs) == 1 or self.contract["signature"].get("plain"):
            frame = frame.set_axis(list(self.inputs)[:1], axis=1)
        return self.predict(frame.astype(object).where(frame.notna(), None).to_dict("records"))

    def play(
        self, env: str, seeds: Sequence[int], say: str | None = None, modules: Path | None = None
    ) -> Iterator[Any]:
        """An environment that the version does not carry is looked for in `modules`."""
        return self._episodes(self.call("play", env, list(seeds), say, modules))

    def close(self) -> None:
        self._worker.close()

    def _episodes(self, stream: int) -> Iterator[Any]:
        while some := self.call("more", stream):
            yield from some

    def _open(self, worker: Worker) -> None:
        self._worker = worker
        self.contract: Mapping[str, Any] = worker.ask("open", self.folder, read_record(self.folder))
        self.inputs: Mapping[str, str] = self.contract["signature"]["inputs"]


def read_record(folder: Path) -> dict[str, Any]:
    for name in (RECORD, EXPORT_RECORD):
        if (folder / name).exists():
            return dict(json.loads((folder / name).read_bytes()))
    return {"model": "artifacts/model"}


def damage(folder: Path, digest: str | None = None) -> str:
    """What differs from the checksums in a version's record, or from the registry's `digest`."""
    record = read_record(folder)
    if checksum(folder / record["model"]) != (digest or record["digest"]):
        return "its weights do not match their checksum"
    if "code" in record and checksum(folder / "code", without="*.pyc") != record["code"]:
        return "its code does not match its checksum"
    return ""
