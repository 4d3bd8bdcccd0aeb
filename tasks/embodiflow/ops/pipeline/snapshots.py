"""Snapshots: commits that freeze a workspace for one run, on no branch of the user's."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import getitem
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.code import write_fingerprints
from embodiflow.ops.pipeline.graph import Entry, Graph, outputs, read_graph
from embodiflow.ops.pipeline.locks import lock_file, read_entries, write_entries
from embodiflow.ops.pipeline.store import Store
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.editing import edit_params, parse_settings
from embodiflow.params.files import read_values
from embodiflow.sources import PACKAGE
from embodiflow.stages import fingerprint

COMMITS = "refs/embodiflow/commits"
LATEST = "refs/embodiflow/latest"  # For each DAG, the commit of its last finished run.
EXPERIMENT = "Embodiflow-Experiment"  # The trailer that lists a snapshot's settings.
ALWAYS = ("params.yaml", "dags", "tasks", ".dvc/config", ".dvc/.gitignore", ".dvcignore", "*.dvc")


class Snapshots:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.store = workspace, Store(workspace)
        self.origin = workspace.git_remote or str(workspace.root)

    def take(self, settings: Sequence[str] = ()) -> str:
        """Freeze the workspace, or on workers the git remote's branch, with `settings` applied."""
        with self._scratch("snapshot") as clone:
            if self.workspace.git_remote:
                self._fetch(clone, "HEAD")
                self._add_latest_entries(clone)
            else:
                self._fetch(clone, f"{COMMITS}/{self._commit_edits()}")
            changed = _apply(settings, clone) if settings else []
            own = clone / "tasks" / "embodiflow"
            package = own if own.is_dir() else PACKAGE
            write_fingerprints(clone / fingerprint.FOLDER, package)
            git(clone, "add", "--force", str(fingerprint.FOLDER))
            return self._commit(clone, "Snapshot for a run", changed)

    def experiment(self, commit: str) -> list[str]:
        """The settings that changed a value in a snapshot, or in the one behind a result."""
        with tempfile.TemporaryDirectory() as folder:
            self.check_out(commit, Path(folder))
            return _settings(Path(folder))

    @contextmanager
    def opened(self, commit: str, purpose: str) -> Iterator[Path]:
        """A private copy of a snapshot. On one machine, one purpose is served at a time."""
        with self._scratch(purpose) as clone:
            self.check_out(commit, clone)
            self.store.share_with(clone)
            yield clone

    def check_out(self, commit: str, folder: Path, depth: Sequence[str] = ("--depth=1",)) -> None:
        if not re.fullmatch(r"[0-9a-f]{40,64}", commit):
            raise EmbodiflowError(f"{commit!r} is not a snapshot's commit")
        self._fetch(folder, f"{COMMITS}/{commit}", depth)

    def record(self, clone: Path, graph: Graph, entries: Mapping[str, Entry], message: str) -> str:
        """Commit the snapshot with a lock of exactly these entries: all that `restore` needs."""
        for stage in graph.values():
            (clone / lock_file(stage)).unlink(missing_ok=True)
        write_entries(clone, graph, entries)
        return self._commit(clone, message, _settings(clone))

    def publish(self, commit: str, dag: str, entries: Mapping[str, Entry]) -> bool:
        """Make a DAG's results the workspace's, and say whether they differ from its last ones.

        An experiment's results are shown, but no other run builds on them.
        """
        with self.opened(commit, f"publish-{dag}") as clone:
            graph = read_graph(clone)
            produced = outputs(graph, entries)
            self.show(clone, graph, entries)
            if _settings(clone):
                return False
            before = self._latest_entries(clone, graph, dag)
            result = self.record(clone, graph, entries, f"Results of {dag}")
            git(clone, "push", "--force", self.origin, f"{result}:{LATEST}/{dag}")
            return produced != outputs(graph, before)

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

    def _commit_edits(self) -> str:
        """Tracked files as they are now, and untracked ones only if the pipeline names them.

        Other untracked files stay out, since that is where people keep secrets.
        """
        root = self.workspace.root
        stages = read_graph(root).values()
        named = {p for s in stages for p in (s.file, lock_file(s), *s.deps, *s.param_files)}
        with self.workspace.lock("workspace"), tempfile.TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": f"{folder}/index"}
            git(root, "read-tree", "HEAD", env=env)
            staged = git(root, "ls-files", "-z")
            new = git(
                root, "ls-files", "-z", "--others", "--exclude-standard", "--", *ALWAYS, *named
            )
            git(root, "add", "--update", env=env)
            paths = staged + new
            git(root, "update-index", "--add", "--remove", "-z", "--stdin", env=env, stdin=paths)
            commit = _commit_index(root, "Uncommitted edits", env)
            git(root, "update-ref", f"{COMMITS}/{commit}", commit)
        return commit

    def _commit(self, clone: Path, message: str, settings: Sequence[str]) -> str:
        git(clone, "add", "--all")
        commit = _commit_index(clone, message, settings=settings)
        try:
            git(clone, "push", self.origin, f"{commit}:{COMMITS}/{commit}")
        except EmbodiflowError:
            if not git(clone, "ls-remote", self.origin, f"{COMMITS}/{commit}"):  # A twin run won.
                raise
        return commit

    def _fetch(self, folder: Path, ref: str, depth: Sequence[str] = ("--depth=1",)) -> None:
        git(folder, "init", "--template=")
        git(folder, "fetch", *depth, self.origin, ref)
        git(folder, "checkout", "--detach", "FETCH_HEAD")

    def _add_latest_entries(self, clone: Path) -> None:
        """Workers commit to no branch, so what they have built is found under `LATEST`."""
        graph = read_graph(clone)
        for dag in dict.fromkeys(stage.dag for stage in graph.values()):
            own = {address: stage for address, stage in graph.items() if stage.dag == dag}
            write_entries(clone, own, self._latest_entries(clone, own, dag))

    def _latest_entries(self, clone: Path, graph: Graph, dag: str) -> dict[str, Entry]:
        if not git(clone, "ls-remote", self.origin, f"{LATEST}/{dag}"):
            return {}
        with tempfile.TemporaryDirectory() as folder:
            self._fetch(Path(folder), f"{LATEST}/{dag}")
            return read_entries(Path(folder), graph)

    @contextmanager
    def _scratch(self, purpose: str) -> Iterator[Path]:
        folder = self.workspace.home / "work" / purpose
        with self.workspace.lock(f"work-{purpose}"):
            shutil.rmtree(folder, ignore_errors=True)  # What a killed task left.
            folder.mkdir(parents=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)


def _commit_index(
    folder: Path, message: str, env: Mapping[str, str] = {}, settings: Sequence[str] = ()
) -> str:
    """The same files on the same parent give the same commit, so idle runs add nothing to git."""
    tree = git(folder, "write-tree", env=env)
    head, head_tree, date = git(
        folder, "log", "-1", "--no-show-signature", "--format=%H %T %cI"
    ).split()
    if tree == head_tree and _settings(folder) == list(settings):
        return head
    if settings:
        message += f"\n\n{EXPERIMENT}: {json.dumps(settings)}"
    fixed = {**MACHINE, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    return git(folder, "commit-tree", "--no-gpg-sign", tree, "-p", head, "-m", message, env=fixed)


def _settings(folder: Path) -> list[str]:
    trailer = f"--format=%(trailers:key={EXPERIMENT},valueonly)"
    return list(json.loads(git(folder, "log", "-1", "--no-show-signature", trailer) or "[]"))


def _apply(settings: Sequence[str], clone: Path) -> list[str]:
    """Edit params.yaml, and return the settings that made a difference to it."""
    path, before = clone / "params.yaml", read_values(clone)
    commands = [stage.command for stage in read_graph(clone).values()]
    edit_params(path, parse_settings(settings))
    if commands != [stage.command for stage in read_graph(clone).values()]:
        raise EmbodiflowError(
            "a setting cannot change a stage's command, which a shell runs: edit params.yaml"
        )
    after = read_values(clone)

    def differs(setting: str) -> bool:
        keys = setting.partition("=")[0].strip().split(".")
        return bool(reduce(getitem, keys, before) != reduce(getitem, keys, after))

    return list(filter(differs, settings))
