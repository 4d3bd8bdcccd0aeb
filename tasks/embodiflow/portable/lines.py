"""`python DIR`: a line of JSON in, and a line of JSON out."""

import gc
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting.rows import encode, encoded, parse
from embodiflow.hosting.worker import plain
from embodiflow.portable.export import Export

MAX_BYTES = 4 * 2**20  # Of a line.
CHUNK = 2**16
MOST_ROWS, BATCH_SECONDS = 1024, 0.5

Numbered = tuple[int, bytes]


def main(folder: Path) -> None:
    if sys.argv[1:]:
        sys.exit(f"usage: python {folder} < inputs.jsonl > answers.jsonl")
    for name in ("SIGINT", "SIGPIPE"):  # Ctrl-C or a reader that has left ends it quietly.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # What a model prints is no answer.
        gc.disable()  # Loading makes many objects, and no garbage.
        try:
            export = Export(folder)
        except ModuleNotFoundError as error:
            sys.exit(f"error: {error}. Install it: pip install -r {folder / 'requirements.txt'}")
        except Exception as error:
            sys.exit(f"error: cannot load {folder}: {_said(error)}")
        gc.freeze()
        gc.enable()
        for some in replies(export, sys.stdin.buffer):  # type: ignore[arg-type]
            answers.writelines(reply + b"\n" for reply in some)
            answers.flush()


def replies(export: Export, stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """Lines that are waiting are answered together, as many as take about half a second."""
    size = 1
    for waiting in _arrivals(stream):
        while waiting:
            start, some, waiting = time.monotonic(), waiting[:size], waiting[size:]
            found = _answered(export, some)
            pace = len(some) / max(time.monotonic() - start, 1e-6)
            size = max(1, min(int(pace * BATCH_SECONDS), MOST_ROWS))
            yield found


def _arrivals(stream: BufferedIOBase) -> Iterator[list[Numbered]]:
    """The whole lines that have come, without waiting for more. An endless one is not all kept."""
    number, rest = 1, bytearray()
    while chunk := stream.read1(CHUNK):
        *lines, last = chunk.split(b"\n")
        if lines:
            lines[0], rest = bytes(rest) + lines[0], bytearray()
            yield list(enumerate(lines, number))
            number += len(lines)
        if len(rest) <= MAX_BYTES:
            rest += last
    if rest:
        yield [(number, bytes(rest))]


def _answered(export: Export, lines: Sequence[Numbered]) -> list[bytes]:
    """If a batch fails, its halves are tried, so that only the lines at fault get an error."""
    try:
        rows = [_row(line, export.record["signature"], f"line {number}") for number, line in lines]
        if len(answers := export.model.predict(rows)) != len(rows):
            raise TypeError(f"predict gave {len(answers)} answers for {len(rows)} rows")
        is_array = hasattr(answers, "tolist")  # An export need not have numpy.
        return list(map(encode, answers.tolist() if is_array else map(plain, answers)))
    except Exception as error:
        if half := len(lines) // 2:
            return _answered(export, lines[:half]) + _answered(export, lines[half:])
        where, said = f"line {lines[0][0]}: ", _said(error).encode(errors="replace").decode()
        return [encode({"error": f"{where}{said.removeprefix(where):.1000}"})]


def _row(line: bytes, signature: Any, where: str) -> Any:
    if len(line) > MAX_BYTES:
        raise EmbodiflowError(f"it is over the limit of {MAX_BYTES >> 20} MB")
    try:
        row = parse(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise EmbodiflowError("it is not in the UTF-8 encoding") from None
    except (ValueError, RecursionError) as error:
        raise EmbodiflowError(f"it is not one JSON value: {error}") from None
    return parse(encoded(row, signature, where).decode())


def _said(error: Exception) -> str:
    is_plain = isinstance(error, EmbodiflowError | ValueError)
    return str(error) if is_plain else f"{type(error).__name__}: {error}"
