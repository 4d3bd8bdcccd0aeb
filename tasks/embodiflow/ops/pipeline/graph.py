"""The stages of a workspace as plain values. DVC's internal graph API is used here alone."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import dpath
import networkx
from dvc.dependency import ParamsDependency
from dvc.exceptions import DvcException
from dvc.fs import localfs
from dvc.repo import Repo
from dvc.scm import NoSCM
from dvc.stage import PipelineStage
from dvc.stage.cache import _can_hash, _get_stage_hash
from dvc.stage.serialize import to_single_stage_lockfile
from dvc.utils.serialize import load_path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system.git import git_list
from embodiflow.params.files import read_values, validated
from embodiflow.params.meta import Meta, registered_names
from embodiflow.stages.fingerprint import FOLDER

CODE = "code"  # The stage that each run does for itself, while it takes its snapshot.
SITE_CACHE = ".dvc/tmp/site"  # By default, each copy of a workspace leaves one in /var/tmp.
EMPTY_FOLDER = "d751713988987e9331980363e24189ce.dir"  # The hash of the listing `[]`.

Entry = dict[str, Any]  # A stage's record in dvc.lock.


@dataclass(frozen=True)
class Stage:
    """Paths are relative to the workspace."""

    address: str
    name: str
    file: str
    folder: str
    command: Any
    dag: str
    meta: Meta
    upstream: list[str]
    deps: list[str]
    outs: list[str]
    tracked: dict[str, str]  # Data that it reads from `.dvc` files, and its hashes.
    pointers: dict[str, str]  # The same data, and those files.
    param_files: list[str]
    _dvc: Any = field(repr=False, compare=False)

    @property
    def task_id(self) -> str:
        return file_name(self.name)

    @property
    def root(self) -> Path:
        return Path(self._dvc.repo.root_dir)

    @property
    def variable_files(self) -> list[str]:
        """The files from which `${}` takes its values."""
        pipeline = self._dvc.dvcfile.contents
        own = pipeline["stages"][self.name.partition("@")[0]]
        top = ["params.yaml", *pipeline.get("vars", ())]
        inner = ["params.yaml", *own.get("do", own).get("vars", ())]
        places = [(os.path.dirname(self.file), top), (self.folder, inner)]
        return [
            os.path.normpath(os.path.join(folder, source.partition(":")[0]))
            for folder, sources in places
            for source in sources
            if isinstance(source, str)
        ]

    def params(self) -> dict[str, Any]:
        """The values of the keys that it declares, or of all keys in a file that it names alone."""
        found: dict[str, Any] = {}
        for dep in self._dvc.deps:
            if isinstance(dep, ParamsDependency) and (file := Path(dep.fs_path)).is_file():
                values = _parsed(file, file.read_bytes())
                found |= {} if dep.params else values
                for key in dep.params:
                    with suppress(KeyError):
                        found[key] = dpath.get(values, key, separator=".")
        return deepcopy(found)

    def hashes(self, entry: Entry, side: str = "outs") -> dict[str, str]:
        paths = ((os.path.join(self.folder, item["path"]), item) for item in entry.get(side, ()))
        return {os.path.normpath(path): item["md5"] for path, item in paths if "md5" in item}

    def parent(self, entry: Entry) -> str:
        """The digest of the model that it has put in place for training to go on from, if any."""
        outs = entry["outs"] if self.meta.continues else ()
        return next((str(out["md5"]) for out in outs if out["md5"] != EMPTY_FOLDER), "")

    def run_cache_key(self) -> str:
        """What DVC files its results under, given its inputs on disk. Some stages have none."""
        try:
            self._dvc.save_deps()
        except DvcException:  # `dvc repro` will say what is missing.
            return ""
        return str(_get_stage_hash(self._dvc)) if _can_hash(self._dvc) else ""

    def entry_on_disk(self) -> Entry:
        """The lock entry for its files as they are, as `dvc commit` would write it."""
        self._dvc.save(run_cache=False)
        return dict(to_single_stage_lockfile(self._dvc))

    def current_entry(self, produced: Mapping[str, str]) -> Entry | None:
        """Its lock entry, if that fits its command, parameters and inputs as they are now.

        `produced` has the hashes of upstream outputs, which need not be on disk.
        """
        stage = self._dvc
        if stage.is_callback or stage.always_changed or stage.changed_stage():
            return None
        for dep in stage.deps:
            known = produced.get(os.path.relpath(dep.fs_path, stage.repo.root_dir))
            if known != dep.hash_info.value if known else dep.status():
                return None
        complete = all(out.hash_info for out in stage.outs)
        return dict(to_single_stage_lockfile(stage)) if complete else None


Graph = dict[str, Stage]


@lru_cache(maxsize=32)
def _parsed(file: Path, content: bytes) -> Any:
    """Once for each content. DVC's own reading parses the file again for every stage."""
    return load_path(str(file), localfs)


def file_name(address: str) -> str:
    """Without the `@` of a `foreach` stage, and whatever else a file or task cannot be called."""
    return re.sub(r"[^\w.-]", "_", address)


def promotion_dag(model: str) -> str:
    return f"promote-{model}"


class _Folders(NoSCM):
    """All that DVC needs of git: the folders in which not to look for stages.

    DVC's own git libraries heed the user's global settings, and cannot open every repository.
    """

    def is_ignored(self, path: str) -> bool:
        return path in self._ignored or os.path.exists(os.path.join(path, "pyvenv.cfg"))

    @cached_property
    def _ignored(self) -> set[str]:
        options = ("--others", "--ignored", "--directory", "--exclude-per-directory=.gitignore")
        with suppress(EmbodiflowError):  # Outside a repository nothing is ignored.
            names = git_list(Path(self.root_dir), "ls-files", *options)
            return {os.path.join(self.root_dir, name) for name in names if name.endswith("/")}
        return set()


def open_repo(root: Path, **config: Any) -> Repo:
    core = {"site_cache_dir": str(root / SITE_CACHE)}
    return Repo(str(root), config={"core": core, **config}, scm=_Folders(str(root.resolve())))


def read_graph(root: Path) -> Graph:
    """Every stage by its address, upstream ones first, with `foreach` and `${}` resolved."""
    repo = open_repo(root)
    try:
        edges = repo.index.graph  # From each stage to those that it depends on.
    except DvcException:
        read_values(root)  # If a params.yaml is at fault, this names the line.
        raise

    def relative(path: str) -> str:
        return os.path.relpath(path, repo.root_dir)

    def address(stage: Any) -> str:
        file = relative(stage.path)
        return str(stage.name) if file == "dvc.yaml" else f"{file}:{stage.name}"

    graph: Graph = {}
    for stage in networkx.dfs_postorder_nodes(edges):
        if not isinstance(stage, PipelineStage):
            continue
        upstream = [address(s) for s in edges[stage] if isinstance(s, PipelineStage)]
        data = [out for s in edges[stage] if not isinstance(s, PipelineStage) for out in s.outs]
        meta = validated(Meta, stage.meta or {}, address(stage), "meta")
        # A study is a DAG of its own. Any other stage joins the last one that it depends on.
        study = Path(relative(stage.path)).parent.name
        joined = [s.dag for s in graph.values() if s.address in upstream and s.address != CODE]
        files = {relative(d.fs_path): d for d in stage.deps if d.protocol == "local"}
        graph[address(stage)] = Stage(
            address=address(stage),
            name=stage.name,
            file=relative(stage.path),
            folder=relative(stage.wdir),
            command=stage.cmd,
            dag=meta.dag or study or (joined[-1] if joined else "other"),
            meta=meta,
            upstream=[name for name in upstream if name != CODE],
            deps=[path for path, d in files.items() if not isinstance(d, ParamsDependency)],
            outs=[relative(out.fs_path) for out in stage.outs],
            tracked={relative(out.fs_path): out.hash_info.value for out in data},
            pointers={relative(out.fs_path): relative(out.stage.path) for out in data},
            param_files=[path for path, d in files.items() if isinstance(d, ParamsDependency)],
            _dvc=stage,
        )
    if graph.pop(CODE, None) is None:
        raise EmbodiflowError(f"{root / 'dvc.yaml'} has no `{CODE}` stage")
    registered_names({address: stage.meta for address, stage in graph.items()})
    return graph


def with_ancestors(graph: Graph, addresses: Iterable[str]) -> Graph:
    wanted = set(addresses)
    for stage in reversed(graph.values()):
        if stage.address in wanted:
            wanted.update(stage.upstream)
    return {address: stage for address, stage in graph.items() if address in wanted}


def dags_of(graph: Graph) -> dict[str, Graph]:
    """Each DAG's own stages and all that they need, so that any DAG can run alone."""
    names = dict.fromkeys(stage.dag for stage in graph.values())
    return {n: with_ancestors(graph, (a for a, s in graph.items() if s.dag == n)) for n in names}


def outputs(graph: Graph, entries: Mapping[str, Entry]) -> dict[str, str]:
    """The hash of each output of those stages, and of the tracked data that they read."""
    stages = ((graph[address], entry) for address, entry in entries.items() if address in graph)
    return {
        p: h for stage, entry in stages for p, h in (stage.tracked | stage.hashes(entry)).items()
    }


def made_by_dvc(graph: Graph) -> list[str]:
    """The paths that a run fills in, and that a snapshot therefore does not take from the disk."""
    return [str(FOLDER), *(path for s in graph.values() for path in (*s.outs, *s.tracked))]


def overlaps(path: str, others: Iterable[str]) -> bool:
    """Whether the path is, holds or lies within one of the others."""
    return any(Path(path).is_relative_to(o) or Path(o).is_relative_to(path) for o in others)
