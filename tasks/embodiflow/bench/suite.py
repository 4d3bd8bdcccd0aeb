"""Every row, timed beside its peer in one process. It needs no Airflow, DVC or MLflow."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from embodiflow.bench import bert, encoder, export, goals, policy
from embodiflow.bench.timing import Row
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import load_examples
from embodiflow.learning.config import Backbone

Groups = dict[str, Callable[[], Iterator[Row]]]

TRAINED = INTERPRETER, ENCODER, TEST = "interpreter", "encoder", "split/test.jsonl"
PEERS = {
    "sft": ("trl",),
    "embed": ("sentence_transformers",),
    "export": ("ctranslate2", "sentence_transformers"),
}


def bench(
    names: Sequence[str] = (), offline: bool = False, backbone: str = "", build: Path | None = None
) -> list[Row]:
    """`offline` uses random weights of the real architectures, and generated examples.

    With a workspace's `build` folder, the interpreter and the encoder are its trained ones.
    """
    if build and (absent := [part for part in TRAINED if not (build / part).exists()]):
        raise EmbodiflowError(
            f"{build} has no {absent[0]}: name a trained workspace's build folder"
        )
    with tempfile.TemporaryDirectory() as scratch:
        return _run(_groups(offline, backbone, build, Path(scratch)), names)


def _groups(offline: bool, backbone: str, build: Path | None, scratch: Path) -> Groups:
    language = goals.Workload(offline, backbone, build and build / INTERPRETER)
    minilm = Backbone("random:minilm" if offline else "sentence-transformers/all-MiniLM-L6-v2")

    def instructions() -> list[str]:
        return [example.instruction for example in language.examples]

    @cache
    def saved_encoder() -> Path:
        return (
            build / ENCODER if build else encoder.saved(minilm, instructions(), scratch / ENCODER)
        )

    def exports() -> Iterator[Row]:
        folder = (build or scratch) / INTERPRETER
        unseen = load_examples(build / TEST) if build else language.saved(folder)
        yield from export.interpreter(folder, unseen)
        yield from export.encoder(saved_encoder())

    return {
        "sft": language.sft,
        "pools": language.pools,
        "core": language.core,
        "guidance": lambda: policy.guidance(offline),
        "oracle": policy.oracle,
        "embed": lambda: encoder.embed(saved_encoder(), instructions()),
        "bert": lambda: bert.passes(minilm, instructions()),
        "export": exports,
    }


def _run(groups: Groups, names: Sequence[str]) -> list[Row]:
    if unknown := [name for name in names if name not in groups]:
        raise EmbodiflowError(f"there is no benchmark {unknown[0]}; there are {', '.join(groups)}")
    chosen = names or list(groups)
    if absent := sorted({p for name in chosen for p in PEERS.get(name, ()) if not find_spec(p)}):
        raise EmbodiflowError(f"the peers need {', '.join(absent)}: install the `bench` extra")
    rows = []
    with redirect_stdout(sys.stderr):  # The peers print.
        for name in chosen:
            for row in groups[name]():
                print(f"{row.name}: {row.ratio:.1f}x")
                rows.append(row)
    return rows
