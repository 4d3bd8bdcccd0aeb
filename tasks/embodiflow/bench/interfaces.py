"""Time the commands, the Python API and HTTP on one input and on many, in a trained workspace.

Cold is a new process, from its start to its answer. Warm is a later call, with other inputs.
The arguments choose among `commands`, `python` and `http`.
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

from embodiflow.files import read_json
from embodiflow.goals.schema import Example, load_examples, save_examples
from embodiflow.ops import inference
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised

MANY = {"interpret": 1_000, "embed": 10_000, "play": 10_000}
ENV, PORT, REPEATS = "MiniGrid-UnlockPickup-v0", 5077, 21
CLIENTS, TURNS, LARGE = 16, 10, 10_000
FIRST = {"interpret": "['watch tv']", "embed": "['watch tv']", "play": f"{ENV!r}, [0]"}
KNOWN, NUMBERS = load_examples(Path("build/eai.jsonl")), count()
STATES = cycle([text for text, _ in read_json(Path("build/oracle/train.json"))["states"]])


def examples(size: int) -> list[Example]:
    """EAI's examples, numbered at the start, so that no two share any work."""
    numbers = islice(NUMBERS, size)
    chosen = ((number, random.Random(number).choice(KNOWN)) for number in numbers)
    return [Example(f"{number}. {e.instruction}", e.objects, e.goal) for number, e in chosen]


def texts(size: int) -> list[str]:
    return [example.instruction for example in examples(size)]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(what: str, work: Callable[[], object], times: int = 1) -> None:
    print(f"| {what} | {median(timed(work) for _ in range(times)):.3g} s |", flush=True)


def commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def cold(*arguments: object, cwd: Path = Path()) -> None:
            typed = ["embodiflow", *map(str, arguments)]
            options = {"cwd": cwd, "env": python_env(), "capture_output": True, "check": True}
            show(" ".join(typed).replace(f"{name}/", ""), partial(subprocess.run, typed, **options))

        for size in {1, *MANY.values()}:
            save_examples(folder / f"{size}.jsonl", examples(size))
        for command in ("interpret", "embed"):
            for size in (1, MANY[command]):
                cold(command, "--input", folder / f"{size}.jsonl", "--json")
        for size in (1, MANY["play"]):
            cold("play", ENV, "--seeds", f"0:{size}", "--json")
        cold("init", folder / "new")
        for size in (1, 10_000):
            cold("data", "check", folder / f"{size}.jsonl", "--json")
            cold("data", "add", folder / f"{size}.jsonl", cwd=folder / "new")
        cold("score", "build/metrics/evaluate_goals/embodiflow_outputs.json")
        cold("report", "--out", folder / "report.html")
        cold("restore", "ulps-policy/1", folder / "restored")
        for command in ("lineage", "history"):
            cold(command, "ulps-policy")
        for command in ("models", "clean", "--help", "run"):
            cold(command)


def python() -> None:
    calls: dict[str, Callable[[int], object]] = {
        "interpret": lambda size: inference.interpret(examples(size)),
        "embed": lambda size: inference.embed(texts(size)),
        "play": lambda size: sum(1 for _ in inference.play(ENV, list(islice(NUMBERS, size)))),
    }
    for name, call in calls.items():
        script = f"import os, {inference.__name__} as it; [*it.{name}({FIRST[name]})]; os._exit(0)"
        show(f"Python {name}, cold", partial(subprocess.check_call, [sys.executable, "-c", script]))
        call(1)
        show(f"Python {name}, 1", partial(call, 1), REPEATS)
        show(f"Python {name}, {MANY[name]}", partial(call, MANY[name]))


def http() -> None:
    def requests(size: int) -> list[dict[str, str]]:
        return [
            {"instruction": e.instruction, "objects": ",".join(e.objects)} for e in examples(size)
        ]

    for model, form, rows, many in (
        ("goal-interpreter", "dataframe_records", requests, MANY["interpret"]),
        ("instruction-encoder", "inputs", texts, MANY["embed"]),
        ("ulps-policy", "inputs", lambda size: list(islice(STATES, size)), MANY["play"]),
    ):
        ask = partial(post, form, rows)
        serve(f"serve {model}", ["embodiflow", "serve", model], ask, many)
        peer = ["mlflow", "models", "serve", "-m", f"models:/{model}@champion"]
        serve(f"mlflow models serve {model}", [*peer, "--env-manager=local"], ask)


def post(form: str, rows: Callable[[int], object], size: int) -> None:
    body, headers = json.dumps({form: rows(size)}).encode(), {"Content-Type": "application/json"}
    request = urllib.request.Request(f"http://127.0.0.1:{PORT}/invocations", body, headers)
    urllib.request.urlopen(request).read()


def serve(what: str, command: list[str], ask: Callable[[int], None], many: int = 0) -> None:
    def first_answer() -> None:
        while server.poll() is None:
            with suppress(urllib.error.URLError, ConnectionError):
                return ask(1)
            time.sleep(0.05)
        sys.exit(f"{what} ended")

    env = python_env() | {"MLFLOW_TRACKING_URI": Workspace.find().tracking_uri}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with supervised([*command, f"--port={PORT}"], env=env, **quiet) as server:
        show(f"{what}, cold", first_answer)
        show(f"{what}, 1", partial(ask, 1), REPEATS)
        if many:
            show(f"{what}, {many}", partial(ask, many))
        with ThreadPoolExecutor(CLIENTS) as clients:
            sizes = [1] * CLIENTS * TURNS
            together = f"{what}, {len(sizes)} requests of 1 from {CLIENTS} clients"
            show(together, lambda: list(clients.map(ask, sizes)))
        if many:
            beside_a_large_request(what, ask)
    time.sleep(1)  # For the port to come free.


def beside_a_large_request(what: str, ask: Callable[[int], None]) -> None:
    """One row's wait, until the large request has been answered."""

    def large() -> None:
        with suppress(OSError):  # The server may be stopped before it has answered.
            ask(LARGE)

    (client := threading.Thread(target=large, daemon=True)).start()
    waits: list[float] = []
    while len(waits) < REPEATS:
        time.sleep(random.uniform(0.1, 0.3))  # So as not to keep step with the server's slices.
        seconds = timed(partial(ask, 1))
        if waits and not client.is_alive():
            break
        waits.append(seconds)
    for name, summary in (("median", median), ("longest", max)):
        print(f"| {what}, 1 beside {LARGE}, {name} | {summary(waits):.3g} s |", flush=True)


if __name__ == "__main__":
    for part in (commands, python, http):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
