"""The script that runs a version. Here `embodiflow` is the version's own, of any release.

Only plain values, paths and NumPy arrays travel, since the two sides share no classes.
"""

import errno
import gc
import os
import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from enum import Enum
from functools import cached_property, partial
from importlib import import_module
from itertools import count, islice
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

EPISODES_AT_ONCE = 256


class Host:
    def __init__(self) -> None:
        self._streams: dict[int, Iterator[Any]] = {}
        self._numbers = count()

    def open(self, folder: Path, record: Mapping[str, Any]) -> dict[str, Any]:
        sys.path.insert(0, str(folder / "code"))
        import_module("embodiflow")  # It turns the libraries' telemetry off.
        self._path, self._exported = folder / record["model"], "requirements" in record
        if self._exported:
            packages = import_module("embodiflow.portable.packages")
            packages.hide_all_but(record["requirements"], folder / "code")
        if "kind" in record:
            self._kind = resolve_name(record["kind"])
        else:
            adapter = runpy.run_path(str(Path(__file__).with_name("format1.py")))
            self._kind = adapter["kind_of"](self._path)
        if missing := [
            part
            for part in ("load", "predict", "measure", "signature", "card")
            if not hasattr(self._kind, part)
            or part in getattr(self._kind, "__abstractmethods__", ())
        ]:
            raise TypeError(f"{record['kind']} has no {', '.join(missing)}")
        signature = asdict(self._kind.signature)
        for side in ("inputs", "outputs"):
            signature[side] = {name: _spelled(kind) for name, kind in signature[side].items()}
        contract = {"signature": signature, "card": asdict(self._kind.card)}
        if exports := getattr(self._kind, "exports", None):
            contract["exports"] = asdict(exports)
        return contract

    @cached_property
    def model(self) -> Any:
        model = (self._kind.load_export if self._exported else self._kind.load)(self._path)
        if not isinstance(model, self._kind):
            raise TypeError(f"{self._kind.__name__}.load has to return a {self._kind.__name__}")
        model.predict = partial(self._checked, model.predict)  # Also when `measure` calls it.
        return model

    def load(self) -> None:
        _ = self.model
        gc.freeze()

    def _checked(self, predict: Callable[[Any], Any], rows: Any) -> Any:
        if len(answers := predict(rows)) != len(rows):
            raise TypeError(f"predict gave {len(answers)} answers for {len(rows)} rows")
        columns = self._kind.signature.outputs.keys()
        for answer in answers if columns else ():
            if not isinstance(answer, Mapping) or not columns <= answer.keys():
                raise TypeError(f"predict gave {answer!r:.80}, which lacks the signature's outputs")
        return answers

    def predict(self, rows: list[dict[str, Any]]) -> Any:
        answers = self.model.predict(rows)
        if self._kind.signature.vector:
            return import_module("numpy").asarray(answers, "float32")
        return plain(list(answers))

    def measure(self, data: Path) -> list[dict[str, Any]]:
        results = list(self._kind.measure(self.model, data))
        if not all(hasattr(result, "score") for result in results):
            raise TypeError("measure has to give an embodiflow.kind.Result for each example")
        return [plain(vars(result)) for result in results]

    def trained_on(self, data: Path) -> list[str]:
        ids = self._kind.trained_on(data)
        return [str(result["id"]) for result in self.measure(data)] if ids is None else list(ids)

    def task(self, validation: Path) -> str:
        return str(self._kind.task(validation))

    def conditions(self, validation: Path) -> str:
        return str(self._kind.conditions(validation))

    def as_validation(self, file: Path, scratch: Path) -> Path:
        return Path(self._kind.as_validation(file, scratch))

    def export(self, folder: Path, precision: str) -> None:
        self._kind.export(self._path, folder, precision)

    def play(self, env: str, seeds: list[int], say: str | None, modules: Path | None) -> int:
        if modules and ":" in env and str(modules) not in sys.path:
            sys.path.append(str(modules))
        self._streams[number := next(self._numbers)] = iter(self.model.play(env, seeds, say))
        return number

    def more(self, stream: int) -> list[SimpleNamespace]:
        if not (some := list(map(_played, islice(self._streams[stream], EPISODES_AT_ONCE)))):
            del self._streams[stream]
        return some


def _spelled(kind: Any) -> str:
    return kind.__name__ if isinstance(kind, type) else str(kind)


def _played(episode: Any) -> SimpleNamespace:
    shown = ("prior", "agent", "weight")
    notes = [SimpleNamespace(**{k: getattr(n, k).tolist() for k in shown}) for n in episode.notes]
    kept = ("seed", "success", "timed_out", "actions", "rewards")
    return SimpleNamespace(**{key: getattr(episode, key) for key in kept}, notes=notes)


def plain(value: Any) -> Any:
    """As JSON could hold it. NumPy's and torch's numbers become Python's."""
    if type(value) in (str, int, float, bool, type(None)):
        return value
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    raise TypeError(f"a {type(value).__name__} cannot be part of an answer: use what JSON has")


def _fault(error: Exception, operation: str) -> tuple[str, str]:
    """Whose fault it is: the input's, the machine's or the model's. And what to say."""
    kinds, text = {kind.__name__ for kind in type(error).__mro__}, str(error)
    starved = "out of memory" in text or getattr(error, "errno", 0) in (errno.ENOSPC, errno.ENOMEM)
    if starved or kinds & {"DownloadError", "TransientError", "MemoryError"}:
        return "machine", text or "out of memory"
    if isinstance(error, ModuleNotFoundError):
        package = str(error.name).partition(".")[0]
        if sys.modules.get(package, True) is None:  # As `portable.packages` hides it.
            return "model", f"it needs {package}, which is not among its requirements"
    if operation not in ("open", "load") and kinds & {"EmbodiflowError", "ValueError"}:
        return "input", text
    if os.environ.get("EMBODIFLOW_DEBUG"):
        traceback.print_exc()
    return "model", text if "EmbodiflowError" in kinds else f"{type(error).__name__}: {text}"


def _end_with_the_caller() -> None:
    os.read(0, 1)
    os._exit(0)


def main(descriptor: str, *libraries: str) -> None:
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    gc.set_threshold(200_000)  # Importing torch makes a million objects, and none is garbage.
    for library in libraries:
        import_module(library)
    sys.dont_write_bytecode = True  # A version's files are never written to.
    connection, host = Connection(int(descriptor)), Host()
    while True:
        try:
            operation, *arguments = connection.recv()
        except EOFError:
            return
        try:
            connection.send((None, getattr(host, operation)(*arguments)))
        except Exception as error:
            connection.send(_fault(error, operation))


if __name__ == "__main__":
    main(*sys.argv[1:])
