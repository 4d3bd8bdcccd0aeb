"""Files into git and out again, byte for byte: no attribute, filter or ignore rule has a say."""

import os
import stat
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from embodiflow.ops.system.git import git, git_list, quoted

LINK, SUBMODULE = "120000", "160000"
ATTRIBUTES = ".git/info/attributes"  # It outranks every .gitattributes.


class Stored(NamedTuple):
    """Something that git has already."""

    mode: str
    id: str


class Link(NamedTuple):
    target: str


Files = dict[str, Path | Link | Stored]  # By name. A path stands for the content that it leads to.


def staged(folder: Path) -> dict[str, Stored]:
    """What git's index has below a folder."""
    records = (record.partition("\t") for record in git_list(folder, "ls-files", "--stage"))
    return {name: Stored(*about.split()[:2]) for about, _, name in records}


def write_tree(repository: Path, files: Mapping[str, Path | Link | Stored]) -> str:
    """A later name replaces an earlier one that is in its way, as a link to its folder is."""
    paths = [source for source in files.values() if isinstance(source, Path)]
    listed = "".join(f"{quoted(str(path))}\n" for path in paths)
    store = ("hash-object", "-w", "--no-filters")
    ids = dict(
        zip(paths, git(repository, *store, "--stdin-paths", stdin=listed).split(), strict=True)
    )

    def stored(source: Path | Link | Stored) -> Stored:
        if isinstance(source, Link):
            return Stored(LINK, git(repository, *store, "--stdin", stdin=source.target))
        if isinstance(source, Path):
            executable = source.stat().st_mode & stat.S_IXUSR
            return Stored("100755" if executable else "100644", ids[source])
        return source

    records = "".join(f"{' '.join(stored(source))}\t{name}\0" for name, source in files.items())
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        git(repository, "update-index", "-z", "--index-info", env=env, stdin=records)
        return git(repository, "write-tree", env=env)


def new_repository(folder: Path, like: str) -> None:
    """An empty one that converts nothing, for objects whose ids are as long as `like`."""
    git(folder, "init", "--template=", f"--object-format={'sha1' if len(like) == 40 else 'sha256'}")
    (folder / ATTRIBUTES).parent.mkdir()
    (folder / ATTRIBUTES).write_text("* -text -filter -ident -working-tree-encoding\n")


def borrow_objects(folder: Path, repository: Path) -> None:
    """Let a new repository read another's objects, which saves copying them."""
    objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(f"{quoted(objects)}\n"))
