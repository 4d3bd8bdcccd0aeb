"""Snapshots: commits that freeze a workspace for one run, on no branch of the user's."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.code import write_fingerprints
from embodiflow.ops.pipeline.contents import track_edits, workspace_files
from embodiflow.ops.pipeline.graph import Entry, Graph, outputs, read_graph
from embodiflow.ops.pipeline.history import Commit, History
from embodiflow.ops.pipeline.imports import declare_code
from embodiflow.ops.pipeline.locks import lock_file, read_entries, write_entries
from embodiflow.ops.pipeline.store import Store, files_in
from embodiflow.ops.pipeline.trees import Files, staged
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.editing import edit_params, parse_settings
from embodiflow.params.files import flattened, params_files, read_values, value_at
from embodiflow.sources import PACKAGE
from embodiflow.stages import fingerprint

SNAPSHOT, RESULTS = "Snapshot for a run", "Results of "  # How the messages of commits begin.


class Snapshots:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.history, self.store = workspace, History(workspace), Store(workspace)

    def take(self, settings: Sequence[str] = ()) -> str:
        """Freeze the workspace, or on workers the git remote's branch, with `settings` applied."""
        with self._scratch("snapshot") as clone:
            start = self._from_branch if self.workspace.git_remote else self._from_workspace
            parent, graph, edited = start(clone)
            if changed := _apply(settings, clone):
                graph = _with_same_commands(graph, read_graph(clone))
                edited += (str(path.relative_to(clone)) for path in params_files(clone))
            own = clone / "tasks" / "embodiflow"
            write_fingerprints(clone / fingerprint.FOLDER, own if own.is_dir() else PACKAGE)
            edited += declare_code(clone, graph)
            edited += (str(p.relative_to(clone)) for p in files_in(clone / fingerprint.FOLDER))
            return self.history.commit(clone, _files(clone, edited), parent, SNAPSHOT, changed)

    @contextmanager
    def opened(self, commit: str, purpose: str) -> Iterator[Path]:
        """A private copy of a snapshot. On one machine, one purpose is served at a time."""
        with self._scratch(purpose) as clone:
            self.history.check_out(commit, clone)
            self.store.share_with(clone)
            yield clone

    def record(self, clone: Path, graph: Graph, entries: Mapping[str, Entry], message: str) -> str:
        """Commit the snapshot with a lock of exactly these entries: all that `restore` needs."""
        locks, snapshot = set(map(lock_file, graph.values())), Commit.read(clone)
        for lock in locks:
            (clone / lock).unlink(missing_ok=True)
        write_entries(clone, graph, entries)
        files = _files(clone, locks)
        return self.history.commit(clone, files, snapshot, message, snapshot.settings)

    def publish(self, commit: str, dag: str, entries: Mapping[str, Entry]) -> bool:
        """Make a DAG's results the workspace's, and say whether they differ from its last ones.

        An experiment's results are shown, but no other run builds on them.
        """
        with self.opened(commit, f"publish-{dag}") as clone:
            graph = read_graph(clone)
            self.show(clone, graph, entries)
            if experiment(clone):
                return False
            before = self._latest_entries(graph, dag)
            self.history.set_latest(clone, dag, self.record(clone, graph, entries, RESULTS + dag))
            return outputs(graph, entries) != outputs(graph, before)

    def show(self, clone: Path, graph: Graph, entries: Mapping[str, Entry]) -> None:
        """Leave the workspace as `dvc repro` would: dvc.lock and the outputs, nothing committed."""
        if self.workspace.git_remote:
            return
        root = self.workspace.root
        made = {p: h for address, e in entries.items() for p, h in graph[address].hashes(e).items()}
        with self.workspace.lock("workspace"):
            write_entries(root, graph, entries)
            self.store.restore(made, root)
            shutil.copytree(
                clone / fingerprint.FOLDER, root / fingerprint.FOLDER, dirs_exist_ok=True
            )

    def _from_workspace(self, clone: Path) -> tuple[Commit, Graph, list[str]]:
        """Fill the clone. Returns its parent, its stages, and the files edited since checkout."""
        self.history.require_repository()
        root = self.workspace.root
        graph = read_graph(root)
        with self.workspace.lock("workspace"):
            parent = self.history.check_out_files(clone, workspace_files(root, graph, self.store))
            return parent, graph, track_edits(root, clone, graph, self.store)

    def _from_branch(self, clone: Path) -> tuple[Commit, Graph, list[str]]:
        """Workers commit to no branch, so what they have built is in each DAG's latest results."""
        parent = self.history.check_out_branch(clone)
        graph = read_graph(clone)
        for dag in dict.fromkeys(stage.dag for stage in graph.values()):
            own = {address: stage for address, stage in graph.items() if stage.dag == dag}
            write_entries(clone, own, self._latest_entries(own, dag))
        return parent, graph, list(map(lock_file, graph.values()))

    def _latest_entries(self, graph: Graph, dag: str) -> dict[str, Entry]:
        if not (commit := self.history.latest(dag)):
            return {}
        with self._peek(commit) as clone:
            return read_entries(clone, graph)

    @contextmanager
    def _peek(self, commit: str) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.workspace.home) as folder:
            self.history.check_out(commit, Path(folder))
            yield Path(folder)

    @contextmanager
    def _scratch(self, purpose: str) -> Iterator[Path]:
        folder = self.workspace.home.resolve() / "work" / purpose
        with self.workspace.lock(f"work-{purpose}"):
            shutil.rmtree(folder, ignore_errors=True)  # What a killed task left.
            folder.mkdir(parents=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)


def experiment(clone: Path) -> list[str]:
    """The settings that changed a value in an open snapshot, or in the one behind a result."""
    return list(Commit.read(clone).settings)


def _files(clone: Path, edited: Iterable[str]) -> Files:
    """What was checked out, with the edited files as they are on disk."""
    paths = {name: clone / name for name in edited}
    kept = {name: stored for name, stored in staged(clone).items() if name not in paths}
    return {**kept, **{name: path for name, path in paths.items() if path.exists()}}


def _apply(settings: Sequence[str], clone: Path) -> list[str]:
    """Edit params.yaml, and return the settings that made a difference to it."""
    if not settings:
        return []
    path, before = clone / "params.yaml", read_values(clone)
    edit_params(path, parse_settings(settings))
    after = read_values(clone)

    def differs(setting: str) -> bool:
        keys = flattened(parse_settings([setting]))
        return any(value_at(before, key) != value_at(after, key) for key in keys)

    return [setting.strip() for setting in settings if differs(setting)]


def _with_same_commands(before: Graph, after: Graph) -> Graph:
    if {a: s.command for a, s in before.items()} != {a: s.command for a, s in after.items()}:
        raise EmbodiflowError(
            "a setting cannot change a stage's command, which a shell runs: edit params.yaml"
        )
    return after
