"""The code that goes into a version: embodiflow's own, and what it uses of the workspace's."""

import ast
import shutil
from collections.abc import Iterable
from functools import cached_property
from importlib.metadata import packages_distributions, version
from pathlib import Path

from embodiflow.hosting.checksum import md5
from embodiflow.kind import is_built_in
from embodiflow.learning.job import stable_hash
from embodiflow.sources import PACKAGE, imported, imported_names, module_files, named_modules


class Code:
    def __init__(self, root: Path, kind: str, settings: object) -> None:
        """`settings` may name more modules, as `module:Name-v0` does for an environment."""
        own = root / "tasks" / "embodiflow"
        self.root, self.package = root, own if own.is_dir() else PACKAGE
        module = kind.partition(":")[0]
        self._kind = [*module_files(module, [root])]
        self._built_in = [*module_files(module, [self.package.parent])] if is_built_in(kind) else []
        named = (file for name in named_modules(settings) for file in module_files(name, [root]))
        self.files = sorted(imported([*self._kind, *named], [root]))

    def fingerprint(self) -> str:
        """Of the workspace's part. The same weights under other code are another version."""
        listing = [(file.relative_to(self.root).as_posix(), md5(file)) for file in self.files]
        return f"{stable_hash(listing):016x}" if listing else ""

    def scoring(self) -> str:
        """A hash of the `measure` of a workspace's kind, and of the definitions that this names.

        What it reaches only through `load` or `predict` is the model, and is left out.
        """
        definitions: dict[str, list[ast.AST]] = {}
        for file in sorted(imported(self._kind, [self.root])):
            top = ast.parse(file.read_bytes()).body
            members = (node for each in top if isinstance(each, ast.ClassDef) for node in each.body)
            for node in (*top, *members):
                for name in _defined(node):
                    definitions.setdefault(name, []).append(node)
        reached, waiting = {"load", "predict"}, ["measure"]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                waiting += (used for node in definitions.get(name, ()) for used in _used(node))
        names = sorted(reached - {"load", "predict"})
        dumps = [ast.unparse(node) for name in names for node in definitions.get(name, ())]
        return f"{stable_hash(dumps):016x}" if dumps else ""

    def copy_to(self, folder: Path) -> None:
        ignored = shutil.ignore_patterns("__pycache__", "template")
        shutil.copytree(self.package, folder / "embodiflow", ignore=ignored)
        for file in self.files:
            target = folder / file.relative_to(self.root)
            if file.name == "__init__.py":  # A package may read files that lie beside its code.
                shutil.copytree(file.parent, target.parent, ignore=ignored, dirs_exist_ok=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)

    @cached_property
    def packages(self) -> dict[str, str]:
        """The installed distributions that the kind imports, directly or through our modules."""

        def is_ours(file: Path) -> bool:
            return file in self.files or file.is_relative_to(self.package)

        files = imported([*self.files, *self._built_in], [self.package.parent], is_ours)
        names = {name for file in files for name in imported_names(file)}
        known = packages_distributions()
        needed = {each for name in names - {"embodiflow"} for each in known.get(name, ())}
        return {name: version(name) for name in sorted(needed | {"numpy"})}


def _defined(node: ast.AST) -> Iterable[str]:
    if isinstance(node, ast.FunctionDef):
        return [node.name]
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None)]
    return (target.id for target in targets if isinstance(target, ast.Name))


def _used(node: ast.AST) -> Iterable[str]:
    parts = (part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute))
    return (part.id if isinstance(part, ast.Name) else part.attr for part in parts)
