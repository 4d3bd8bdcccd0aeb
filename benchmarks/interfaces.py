"""Time the commands, the Python API and HTTP on one input and on many, in a trained workspace.

Cold is a new process, from its start to its answer. Warm is a later call, with other inputs.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from embodiflow.goals.schema import Example, load_examples, save_examples

MANY = {"interpret": 1_000, "embed": 10_000, "play": 10_000}
ENV, PORT = "MiniGrid-UnlockPickup-v0", 5077
EMBODIFLOW = [sys.executable, "-m", "embodiflow"]
KNOWN, NUMBERS = load_examples(Path("build/eai.jsonl")), count()


def examples(size: int) -> list[Example]:
    """EAI's examples, numbered at the start, so that no two share any work."""
    chosen = random.Random(size).choices(KNOWN, k=size)
    return [Example(f"{next(NUMBERS)}. {e.instruction}", e.objects, e.goal) for e in chosen]


def seconds(work: Callable[[], object], times: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(times))


def show(what: str, took: float) -> None:
    print(f"| {what} | {took:.3g} s |", flush=True)


def commands(folder: Path) -> None:
    def cold(*arguments: object) -> None:
        typed = list(map(str, arguments))
        took = seconds(
            partial(subprocess.run, [*EMBODIFLOW, *typed], capture_output=True, check=True)
        )
        show(" ".join(typed).replace(f"{folder}/", ""), took)

    for size in {1, *MANY.values()}:
        save_examples(folder / f"{size}.jsonl", examples(size))
    for name in ("interpret", "embed"):
        for size in (1, MANY[name]):
            cold(name, "--input", folder / f"{size}.jsonl", "--json")
    for size in (1, MANY["play"]):
        cold("play", ENV, "--seeds", f"0:{size}", "--json")
    for size in (1, 10_000):
        cold("data", "check", folder / f"{size}.jsonl", "--json")
    cold("score", "build/metrics/evaluate_goals/embodiflow_outputs.json")
    cold("report", "--out", folder / "report.html")
    for arguments in ["models"], ["lineage", "ulps-policy"], ["run"], ["--help"]:
        cold(*arguments)


def python() -> None:
    from embodiflow.ops import inference

    calls: dict[str, Callable[[int], object]] = {
        "interpret": lambda size: inference.interpret(examples(size)),
        "embed": lambda size: inference.embed([e.instruction for e in examples(size)]),
    }
    for name, call in calls.items():
        call(1)
        show(f"Python {name}, 1", seconds(partial(call, 1), times=21))
        show(f"Python {name}, {MANY[name]}", seconds(partial(call, MANY[name])))
    next(inference.play(ENV, [0]))
    show("Python play, 1", seconds(lambda: next(inference.play(ENV, [next(NUMBERS)])), times=21))


def http(name: str, model: str) -> None:
    def ask(size: int) -> None:
        rows = [
            {"instruction": e.instruction, "objects": ",".join(e.objects)}
            if name == "interpret"
            else e.instruction
            for e in examples(size)
        ]
        body, headers = json.dumps({"inputs": rows}).encode(), {"Content-Type": "application/json"}
        request = urllib.request.Request(f"http://127.0.0.1:{PORT}/invocations", body, headers)
        urllib.request.urlopen(request).read()

    def first_answer() -> None:
        while server.poll() is None:
            with suppress(urllib.error.URLError):
                return ask(1)
            time.sleep(0.05)
        sys.exit("the server ended")

    serve = [*EMBODIFLOW, "serve", model, f"--port={PORT}"]
    with subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            show(f"HTTP {name}, cold", seconds(first_answer))
            show(f"HTTP {name}, 1", seconds(partial(ask, 1), times=21))
            show(f"HTTP {name}, {MANY[name]}", seconds(partial(ask, MANY[name])))
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
    python()
    http("interpret", "goal-interpreter")
    http("embed", "instruction-encoder")
