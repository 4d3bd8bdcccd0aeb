"""Every row, timed beside its peer in one process. It needs no Airflow, DVC or MLflow."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec

from embodiflow.bench import bert, encoder, goals, policy
from embodiflow.bench.timing import Row
from embodiflow.errors import EmbodiflowError
from embodiflow.learning.config import Backbone

PEERS = {"sft": ("trl",), "embed": ("sentence_transformers",)}


def bench(names: Sequence[str] = (), offline: bool = False, backbone: str = "") -> list[Row]:
    """`offline` uses random weights of the real architectures, and generated examples."""
    language = goals.Workload(offline, backbone)
    minilm = Backbone("random:minilm" if offline else "sentence-transformers/all-MiniLM-L6-v2")
    groups: dict[str, Callable[[], Iterator[Row]]] = {
        "sft": language.sft,
        "pools": language.pools,
        "core": language.core,
        "guidance": lambda: policy.guidance(offline),
        "oracle": policy.oracle,
        "embed": lambda: encoder.embed(minilm, [e.instruction for e in language.examples]),
        "bert": lambda: bert.passes(minilm, [e.instruction for e in language.examples]),
    }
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
