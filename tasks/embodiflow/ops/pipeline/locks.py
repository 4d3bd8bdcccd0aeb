"""DVC's YAML files, above all the entries of dvc.lock by stage address."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Entry, Stage, outputs, read_graph
from embodiflow.params.files import read_yaml


def lock_file(stage: Stage) -> str:
    return str(Path(stage.file).with_suffix(".lock"))


def read_entries(root: Path, graph: Mapping[str, Stage]) -> dict[str, Entry]:
    files = {file: _read(root / file) for file in set(map(lock_file, graph.values()))}
    found = {address: files[lock_file(stage)].get(stage.name) for address, stage in graph.items()}
    return {address: entry for address, entry in found.items() if entry}


def write_entries(root: Path, graph: Mapping[str, Stage], entries: Mapping[str, Entry]) -> None:
    """Merge entries into the lock files. One that would not change is left as it is."""
    by_file: defaultdict[Path, dict[str, Entry]] = defaultdict(dict)
    for address in graph.keys() & entries.keys():
        by_file[root / lock_file(graph[address])][graph[address].name] = entries[address]
    for path, new in by_file.items():
        old = _read(path)
        if old | new != old:
            writer = YAML(typ="safe")
            writer.default_flow_style = False
            writer.dump(
                {"schema": "2.0", "stages": old | new}, partial := path.with_name(".dvc.lock.new")
            )
            partial.replace(path)


def locked_outputs(root: Path) -> dict[str, str]:
    """The hash of all the data that the lock files below `root` stand for."""
    graph = read_graph(root)
    return outputs(graph, read_entries(root, graph))


def remembered_outputs(cache: Path, key: str = "*") -> set[str]:
    """The outputs of every run in DVC's run cache, or of those with one key."""
    found = set()
    for record in cache.glob(f"runs/{key[:2]}/{key}/*"):
        with suppress(EmbodiflowError):  # A damaged record vouches for nothing.
            found |= {out["md5"] for out in read_yaml(record).get("outs", ()) if "md5" in out}
    return found


@contextmanager
def edited_yaml(path: Path) -> Iterator[Any]:
    """A file's content, which is written back with its comments."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yield (content := yaml.load(path))
    yaml.dump(content, path)


def _read(path: Path) -> dict[str, Entry]:
    return read_yaml(path)["stages"] if path.exists() else {}
