"""Time the commands, the Python API and HTTP on one input and on many, in a trained workspace.

Cold is a new process, from its start to its answer. Warm is a later call, with other inputs.
The arguments choose among `exports`, `commands`, `python`, `http` and `review`.
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import files
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

from embodiflow.bench.stopwatch import show, show_process, timed
from embodiflow.files import read_json, write_jsonl
from embodiflow.goals.schema import Example, load_examples, save_examples
from embodiflow.ops import inference
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.system.processes import python_env, supervised
from embodiflow.portable.packages import with_dependencies

MANY = {"interpret": 200, "embed": 10_000, "play": 10_000}
ENV, PORT, REPEATS = "MiniGrid-UnlockPickup-v0", 5077, 21
CLIENTS, TURNS, LARGE = 16, 4, 10_000
FIRST = {"interpret": "['watch tv']", "embed": "['watch tv']", "play": f"{ENV!r}, [0]"}
URL, SCRATCH = f"http://127.0.0.1:{PORT}", Path((_scratch := tempfile.TemporaryDirectory()).name)
MISSION = {"mission": "go to the red ball", "image": [[[1, 0, 0]] * 7] * 7, "direction": 0}
PYFUNC = """
import json, sys, mlflow, pandas
mlflow.set_tracking_uri(sys.argv[1])
mlflow.pyfunc.load_model(sys.argv[2]).predict(pandas.DataFrame([json.load(sys.stdin)]))
"""
KNOWN, NUMBERS = load_examples(Path("build/eai.jsonl")), count()
STATES = cycle([text for text, _ in read_json(Path("build/oracle/train.json"))["states"]])


def examples(size: int) -> list[Example]:
    """EAI's examples, numbered at the start, so that no two share any work."""
    numbers = islice(NUMBERS, size)
    chosen = ((number, random.Random(number).choice(KNOWN)) for number in numbers)
    return [Example(f"{number}. {e.instruction}", e.objects, e.goal) for number, e in chosen]


def texts(size: int) -> list[str]:
    return [example.instruction for example in examples(size)]


def requests(size: int) -> list[dict[str, str]]:
    return [{"instruction": e.instruction, "objects": ",".join(e.objects)} for e in examples(size)]


def states(size: int) -> list[dict[str, str]]:
    return [{"state": text} for text in islice(STATES, size)]


def cold(*arguments: object, cwd: Path = Path()) -> None:
    typed = ["embodiflow", *map(str, arguments)]
    show_process(" ".join(typed).replace(f"{SCRATCH}/", ""), *typed, cwd=cwd)


def exports() -> None:
    """Writing each model's export, and its first answer beside that of its MLflow model."""
    models: dict[str, tuple[Callable[[int], Iterable[object]], int]] = {
        "goal-interpreter": (requests, MANY["interpret"]),
        "instruction-encoder": (lambda size: [{"text": t} for t in texts(size)], MANY["embed"]),
        "action-prior": (states, MANY["play"]),
        "ulps-policy": (states, MANY["play"]),
        "instruction-follower": (lambda size: [MISSION] * size, MANY["play"]),
    }
    for name, (rows, many) in models.items():
        cold("export", name, folder := SCRATCH / name)
        describe_export(name, folder)
        for size in (many, 1):
            write_jsonl(given := SCRATCH / "rows.jsonl", rows(size))
            show_process(f"python {name}, {size}", sys.executable, folder, given=given)
        uris = Workspace.find().tracking_uri, f"models:/{name}@champion"
        show_process(f"pyfunc {name}, 1", sys.executable, "-c", PYFUNC, *uris, given=given)


def describe_export(name: str, folder: Path) -> None:
    record = read_json(folder / "export.json")
    scores = "{precision}: {score} against {version_score}, {changed} of {examples} differ"
    print(f"| {name} | {scores.format_map(record)} |")
    packages = with_dependencies(record["requirements"])
    installed = (Path(file.locate()) for each in packages for file in files(each) or ())
    for what, paths in (("its packages", installed), ("its folder", folder.rglob("*"))):
        size = sum(path.stat().st_size for path in paths if path.is_file())
        print(f"| {name}, {what} | {size / 1e6:.0f} MB |")


def commands() -> None:
    for size in {1, LARGE, *MANY.values()}:
        save_examples(SCRATCH / f"{size}.jsonl", examples(size))
    for command in ("interpret", "embed"):
        for size in (1, MANY[command]):
            cold(command, "--input", SCRATCH / f"{size}.jsonl", "--json")
    for size in (1, MANY["interpret"]):
        cold("evaluate", SCRATCH / f"{size}.jsonl", "--json")
    for size in (1, MANY["play"]):
        cold("play", ENV, "--seeds", f"0:{size}", "--json")
    cold("act", "--goal", "ON(light)", "--json")
    cold("act", "turn on the light", "--json")
    cold("init", new := SCRATCH / "new")
    for file in (SCRATCH / f"{size}.jsonl" for size in (1, LARGE)):
        cold("data", "check", file, "--json")
        for arguments in (["add", file], ["list", "--json"], ["remove", file]):
            cold("data", *arguments, cwd=new)
    cold("upgrade", cwd=new)
    cold("score", "build/metrics/evaluate_goals/embodiflow_outputs.json")
    cold("report", "--out", SCRATCH / "report.html")
    cold("restore", "ulps-policy/1", SCRATCH / "restored")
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
    for model, form, rows, many in (
        ("goal-interpreter", "dataframe_records", requests, MANY["interpret"]),
        ("instruction-encoder", "inputs", texts, MANY["embed"]),
        ("ulps-policy", "inputs", states, MANY["play"]),
    ):
        ask = partial(post, form, rows)
        serve(f"serve {model}", ["embodiflow", "serve", model], ask, many)
        peer = ["mlflow", "models", "serve", "-m", f"models:/{model}@champion"]
        serve(f"mlflow models serve {model}", [*peer, "--env-manager=local"], ask)


def post(form: str, rows: Callable[[int], object], size: int) -> None:
    body, headers = json.dumps({form: rows(size)}).encode(), {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{URL}/invocations", body, headers)
    get(request)


def get(request: urllib.request.Request | str) -> None:
    urllib.request.urlopen(request).read()


def review() -> None:
    """The page, when the log holds one request and when it holds more than a page shows."""
    server, page = (["embodiflow", name, f"--port={PORT}"] for name in ("serve", "review"))
    for size in (1, MANY["interpret"]):
        # The rows expire within the hour, and so leave the workspace's log as it was.
        with serving([*server, "goal-interpreter", "--log", "--log-days=0.04"]) as process:
            until_answered(process, partial(post, "dataframe_records", requests, size))
            time.sleep(1)  # It logs a request after it has answered.
        with supervised(page, env=python_env(), stdout=subprocess.PIPE) as process:
            assert process.stdout
            ask = partial(get, process.stdout.readline().split()[-1])
            show(f"review, {size} requests, first page", ask)
            show(f"review, {size} requests, again", ask, 3)


@contextmanager
def serving(command: list[str]) -> Iterator["subprocess.Popen[str]"]:
    env = python_env() | {"MLFLOW_TRACKING_URI": Workspace.find().tracking_uri}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with supervised(command, env=env, **quiet) as server:
        yield server
    time.sleep(1)  # For the port to come free.


def until_answered(server: "subprocess.Popen[str]", ask: Callable[[], None]) -> None:
    while server.poll() is None:
        with suppress(urllib.error.URLError, ConnectionError):
            return ask()
        time.sleep(0.05)
    sys.exit(f"{server.args!r} ended")


def serve(what: str, command: list[str], ask: Callable[[int], None], many: int = 0) -> None:
    with serving([*command, f"--port={PORT}"]) as server:
        show(f"{what}, cold", partial(until_answered, server, partial(ask, 1)))
        show(f"{what}, 1", partial(ask, 1), REPEATS)
        if many:
            show(f"{what}, {many}", partial(ask, many))
            for path in ("health", "metrics"):
                show(f"{what}, /{path}", partial(get, f"{URL}/{path}"), REPEATS)
        with ThreadPoolExecutor(CLIENTS) as clients:
            sizes = [1] * CLIENTS * TURNS
            together = f"{what}, {len(sizes)} requests of 1 from {CLIENTS} clients"
            show(together, lambda: list(clients.map(ask, sizes)))
        if many:
            beside_a_large_request(what, ask)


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
    with _scratch:
        for part in (exports, commands, python, http, review):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
