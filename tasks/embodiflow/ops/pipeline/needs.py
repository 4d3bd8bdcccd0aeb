"""The data that a git repository's commits and files refer to.

Hashes are picked from the text of DVC's files, so that one with merge conflicts counts too.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.history import COMMITS, LATEST, REFS
from embodiflow.ops.pipeline.snapshots import RESULTS, SNAPSHOT
from embodiflow.ops.system.git import git, git_list

_DVC_FILE = (".dvc", "dvc.lock")
_OWN_REFS = (f"--exclude={REFS}/*", "--all")
_PASSING = (SNAPSHOT, RESULTS, "Uncommitted edits")  # Commits that no version points to.


def in_text(text: str) -> set[str]:
    return set(re.findall(r"\b[0-9a-f]{32}\b(?:\.dir)?", text))


def in_own_work(repository: Path) -> set[str]:
    """Every branch, tag and stash with its history, and each worktree's index and files."""
    stashes = git(repository, "rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")
    everything = (*_OWN_REFS, "--indexed-objects", "--stdin")
    found = _in_objects(repository, everything, stashes.split())
    listed = git(repository, "worktree", "list", "--porcelain")
    for worktree in {repository, *map(Path, re.findall(r"(?m)^worktree (.*)", listed))}:
        if (worktree / ".git").exists():
            patterns = (f"*{ending}" for ending in _DVC_FILE)
            for name in git_list(worktree, "ls-files", "--cached", "--others", "--", *patterns):
                if (path := worktree / name).is_file():
                    found |= in_text(os.fsdecode(path.read_bytes()))
    return found


def in_commits(repository: Path, commits: Iterable[str]) -> set[str]:
    """Those commits alone, without their history."""
    return _in_objects(repository, ("--stdin",), [f"{commit}^{{tree}}" for commit in commits])


def latest_commits(repository: Path) -> list[str]:
    """Each DAG's last results, in every workspace of the repository."""
    return git(
        repository, "for-each-ref", "--format=%(objectname)", LATEST, f"{LATEST}-*/*"
    ).split()


def registration_commits(repository: Path) -> set[str]:
    """The commits that were made for a version, in whichever registry."""
    listed = git(repository, "for-each-ref", "--format=%(objectname) %(subject)", COMMITS)
    pairs = (line.partition(" ") for line in listed.splitlines())
    made = {commit for commit, _, subject in pairs if not subject.startswith(_PASSING)}
    return made - set(git(repository, "rev-list", *_OWN_REFS).split())


def _in_objects(repository: Path, options: Iterable[str], tips: list[str]) -> set[str]:
    listed = git(repository, "rev-list", "--objects", *options, stdin=_lines(tips))
    blobs = [line.split()[0] for line in listed.split("\n") if line.endswith(_DVC_FILE)]
    text = git(repository, "cat-file", "--batch", stdin=_lines(blobs))
    if missing := re.search(r"(?m)^([0-9a-f]{40,64}) missing$", text):
        raise EmbodiflowError(f"git cannot read its object {missing[1]}")
    return in_text(text)


def _lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items)
