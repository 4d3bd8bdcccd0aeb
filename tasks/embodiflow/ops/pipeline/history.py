"""Where snapshots are kept: the workspace's git repository, or on workers its git remote."""

import hashlib
import json
import os
import re
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline import trees
from embodiflow.ops.system.events import redact
from embodiflow.ops.system.git import MACHINE, git
from embodiflow.ops.system.paths import Workspace

REFS = "refs/embodiflow"
COMMITS = f"{REFS}/commits"
LATEST = f"{REFS}/latest"  # For each DAG, the commit of its last finished run.
EXPERIMENT = "Embodiflow-Experiment"  # The trailer that lists a snapshot's settings.


class Commit(NamedTuple):
    id: str = ""
    tree: str = ""
    date: str = "2000-01-01T00:00:00+00:00"
    settings: Sequence[str] = ()

    @classmethod
    def read(cls, repository: Path, name: str = "HEAD") -> "Commit":
        """Empty on a branch that has no commit yet."""
        fields = f"--format=%H %T %cI %(trailers:key={EXPERIMENT},valueonly)"
        if not (line := git(repository, "log", "-1", "--ignore-missing", fields, name, "--")):
            return cls()
        commit, tree, date, settings = line.split(" ", 3)
        return cls(commit, tree, date, json.loads(settings or "[]"))


class History:
    """A snapshot holds the workspace's folder alone, even if the repository is larger."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.root, self.remote = workspace, workspace.root, workspace.git_remote

    @cached_property
    def folder(self) -> str:
        """The workspace's place in its repository: "" or a path that ends in a slash."""
        return git(self.root, "rev-parse", "--show-prefix") if self._has_repository() else ""

    @cached_property
    def owner(self) -> str:
        """A name for all who keep their snapshots here. A clone or a copy has another."""
        if self.remote:
            return _short_hash(f"{redact(self.remote)} {self.folder}")
        token = Path(git(self.root, "rev-parse", "--absolute-git-dir"), "embodiflow-id")
        with self.workspace.lock("owner"):
            if not token.exists() or not token.read_text():
                token.write_text(uuid.uuid4().hex)
        return _short_hash(f"{token.read_text()} {token.stat().st_ino} {self.folder}")

    def require_repository(self) -> None:
        if not self._has_repository():
            raise EmbodiflowError(f"{self.root} is in no git repository: run `git init` there")

    def latest(self, dag: str) -> str | None:
        return self._find(self._latest_ref(dag))

    def set_latest(self, clone: Path, dag: str, commit: str) -> None:
        self._set(clone, self._latest_ref(dag), commit)

    def check_out_branch(self, clone: Path) -> Commit:
        """On workers: the workspace as the branch that they follow has it."""
        branch = os.environ.get("EMBODIFLOW_BRANCH")
        refs = [f"refs/heads/{branch}", f"refs/tags/{branch}"] if branch else ["HEAD"]
        for ref in refs:
            if commit := self._find(ref):
                trees.new_repository(clone, commit)
                git(clone, "fetch", "--depth=1", "--", str(self.remote), ref)
                git(clone, "read-tree", "--reset", "-u", f"FETCH_HEAD:{self.folder}")
                return Commit.read(clone, "FETCH_HEAD")
        raise EmbodiflowError(
            f"the git remote has no {branch or 'default'} branch: push it, or set EMBODIFLOW_BRANCH"
        )

    def check_out_files(self, clone: Path, files: trees.Files) -> Commit:
        """Those files of the workspace. Returns the commit that the user has checked out."""
        tree = trees.write_tree(self.root, files)
        trees.new_repository(clone, tree)
        trees.borrow_objects(clone, self.root)
        git(clone, "read-tree", "--reset", "-u", tree)
        return Commit.read(self.root)

    def check_out(self, commit: str, folder: Path, standalone: bool = False) -> None:
        """A `standalone` copy has objects of its own, and the commit's ancestors if it can."""
        self.require(commit)
        trees.new_repository(folder, commit)
        if self.remote or standalone:
            source = ("--", self.remote or self._top(), f"{COMMITS}/{commit}")
            try:
                git(folder, "fetch", "--update-shallow" if standalone else "--depth=1", *source)
            except EmbodiflowError:
                if not standalone:
                    raise
                git(folder, "fetch", "--depth=1", *source)  # A partial clone lacks the ancestors.
        else:
            trees.borrow_objects(folder, self.root)
            (folder / ".git/shallow").write_text(f"{commit}\n")
        git(folder, "checkout", "--detach", commit)

    def require(self, commit: str) -> None:
        """Fetch a snapshot if need be, since `git clone` does not bring them along."""
        if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", commit):
            raise EmbodiflowError(f"{commit!r} is not a snapshot's commit")
        if self.remote or self._find(ref := f"{COMMITS}/{commit}"):
            return
        for source in (".", *git(self.root, "remote").splitlines()):
            with suppress(EmbodiflowError):
                wanted = f"{commit if source == '.' else ref}:{ref}"
                git(self.root, "fetch", "--no-tags", "--no-write-fetch-head", "--", source, wanted)
                return
        raise EmbodiflowError(
            f"the snapshot {commit} is not in this repository, nor could it be fetched. "
            f"Where it was made, run: git push origin '{COMMITS}/*'"
        )

    def commit(
        self, clone: Path, files: trees.Files, parent: Commit, message: str, settings: Sequence[str]
    ) -> str:
        """The same files on the same parent give the same commit, so idle runs add nothing."""
        repository = clone if self.remote else self.root
        tree = trees.write_tree(repository, files)
        if settings:
            message += f"\n\n{EXPERIMENT}: {json.dumps(settings)}"
        fixed = {**MACHINE, "GIT_AUTHOR_DATE": parent.date, "GIT_COMMITTER_DATE": parent.date}
        parents = ["-p", parent.id] if parent.id else []
        commit = git(repository, "commit-tree", tree, *parents, "-m", message, env=fixed)
        try:
            self._set(clone, f"{COMMITS}/{commit}", commit)
        except EmbodiflowError:
            if not self._find(f"{COMMITS}/{commit}"):  # Or else a twin run was first.
                raise
        return commit

    @contextmanager
    def whole(self) -> Iterator[Path]:
        """A repository on this machine that has every ref."""
        if not self.remote:
            yield Path(self._top())
            return
        with tempfile.TemporaryDirectory(dir=self.workspace.home) as folder:
            git(Path(folder), "clone", "--mirror", "--template=", "--", self.remote, ".")
            yield Path(folder)

    def _has_repository(self) -> bool:
        return any((folder / ".git").exists() for folder in (self.root, *self.root.parents))

    def _top(self) -> str:
        return git(self.root, "rev-parse", "--show-toplevel")

    def _latest_ref(self, dag: str) -> str:
        own = f"{LATEST}-{_short_hash(self.folder)}" if self.folder else LATEST
        return f"{own}/{dag}"

    def _find(self, ref: str) -> str | None:
        if self.remote:
            listed = git(self.root, "ls-remote", "--", self.remote, ref)
        else:
            listed = git(self.root, "for-each-ref", "--format=%(objectname) %(refname)", ref)
        return {name: commit for commit, name in map(str.split, listed.splitlines())}.get(ref)

    def _set(self, clone: Path, ref: str, commit: str) -> None:
        if self.remote:
            git(clone, "push", "--", self.remote, f"+{commit}:{ref}")
        else:
            git(self.root, "update-ref", ref, commit)


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
