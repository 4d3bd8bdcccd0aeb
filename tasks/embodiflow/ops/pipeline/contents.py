"""What a snapshot holds: all that the stages depend on, as the workspace has it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Graph, made_by_dvc, overlaps
from embodiflow.ops.pipeline.imports import workspace_code
from embodiflow.ops.pipeline.locks import edited_yaml, lock_file
from embodiflow.ops.pipeline.store import Store, files_in
from embodiflow.ops.pipeline.trees import SUBMODULE, Files, Link, staged
from embodiflow.ops.system.git import git_list

ALWAYS = ("params.yaml", ".gitignore", ".dvc/config", ".dvc/.gitignore", ".dvcignore")
UNLESS_IGNORED = ("dags/*.py", "tasks/*.py", "*.dvc", "*/.dvcignore")
NEVER = (".embodiflow", ".dvc/cache", ".dvc/tmp", ".dvc/config.local")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def workspace_files(root: Path, graph: Graph, store: Store) -> Files:
    """Tracked files as they are on disk, and untracked ones only if the pipeline needs them.

    Other untracked files stay out, since that is where people keep secrets.
    """
    files: Files = {}
    sparse = {line[2:] for line in git_list(root, "ls-files", "-t") if line.startswith("S ")}
    for name, stored in staged(root).items():
        if (path := root / name).is_symlink():
            files[name] = Link(os.readlink(path))
        elif path.is_file():
            files[name] = path
        elif stored.mode == SUBMODULE or name in sparse:
            files[name] = stored
    others = ("--others", "--exclude-per-directory=.gitignore", "--", *UNLESS_IGNORED)
    named = {*ALWAYS, *git_list(root, "ls-files", *others), *workspace_code(root, graph)}
    for stage in graph.values():
        named |= {stage.file, lock_file(stage), *stage.param_files, *stage.pointers.values()}
        named |= {*stage.deps, *stage.variable_files}
    left_out = [root / path for path in (*made_by_dvc(graph), *NEVER)]

    def unwanted(path: Path) -> bool:
        return path.name in (".git", "__pycache__") or any(map(path.is_relative_to, left_out))

    for name in sorted(named):
        if not name.startswith("../"):
            for path in _reached(root / name, unwanted, store.ignores):
                files.pop(key := str(path.relative_to(root)), None)
                files[key] = path  # Last, so that it replaces a link or submodule on its way.
    return {name: source for name, source in files.items() if not overlaps(name, NEVER)}


def track_edits(root: Path, clone: Path, graph: Graph, store: Store) -> list[str]:
    """Point a snapshot's `.dvc` files at the data as it is. Returns the files that changed."""
    tracked = {p: (h, s.pointers[p]) for s in graph.values() for p, h in s.tracked.items()}
    changed = []
    for name, (recorded, pointer) in tracked.items():
        if (root / name).exists() and (digest := store.add(name, root)) != recorded:
            with edited_yaml(clone / pointer) as record:
                for out in record["outs"]:
                    if Path(out["path"]).name == Path(name).name:
                        for outdated in {"size", "nfiles", "files"} & out.keys():
                            del out[outdated]
                        out.update(md5=digest, hash="md5")
            changed.append(pointer)
    return changed


def check_inputs(graph: Graph) -> None:
    """Refuse those stages of a snapshot for which it does not hold the real inputs."""
    for stage in graph.values():
        for name in (*stage.deps, *stage.param_files):
            if fault := next(_faults(stage.root, name), None):
                raise EmbodiflowError(f"stage {stage.name} depends on {fault}")


def _faults(clone: Path, name: str) -> Iterator[str]:
    if name.startswith("../"):
        shown = name if (clone / name).exists() else name.lstrip("./")
        yield (
            f"{shown}, which is outside the workspace or is named by an absolute path: "
            "link or copy it into the workspace, and name it by a relative path"
        )
    for path in (clone / name, *(clone / name).rglob("*")):
        where = os.path.relpath(path, clone)
        if not path.resolve().is_relative_to(clone.resolve()):
            yield f"{where}, a link that leads out of the workspace: commit or `dvc add` the data"
        if path.is_symlink() and not path.exists():
            yield f"{where}, a link that leads nowhere: mend or remove it"
    for path in files_in(clone / name):
        if path.stat().st_size < 1024 and path.read_bytes().startswith(_LFS_POINTER):
            yield (
                f"{os.path.relpath(path, clone)}, of which there is only a Git LFS pointer: "
                "run `git lfs pull`, or for workers track it with `dvc add`"
            )
    if not (clone / name).is_file():
        for module, stored in staged(clone).items():
            if stored.mode == SUBMODULE and overlaps(module, [name]):
                yield (
                    f"{name}, but the submodule {module} is not checked out: run "
                    "`git submodule update --init`, or for workers commit its files"
                )


def _reached(
    path: Path,
    unwanted: Callable[[Path], bool],
    ignored: Callable[[Path], bool],
    above: tuple[Path, ...] = (),
) -> Iterator[Path]:
    """The files at or below a path, through links and nested repositories."""
    if unwanted(path) or (above and ignored(path)):
        return
    if path.is_file():
        yield path
    elif path.is_dir() and path.resolve() not in above:
        for child in path.iterdir():
            yield from _reached(child, unwanted, ignored, (*above, path.resolve()))
