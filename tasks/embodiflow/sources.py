"""Which Python files a file imports, found by reading them and not by running them."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

PACKAGE = Path(__file__).parent


def imported(
    files: Iterable[Path], roots: Sequence[Path], keep: Callable[[Path], object] = bool
) -> set[Path]:
    """Those files, and every module below `roots` that they import, directly or not.

    A root may be site-packages, so `keep` says which files are worth following.
    """
    waiting, found = list(files), set()
    while waiting:
        if (path := waiting.pop()) not in found and keep(path):
            found.add(path)
            for level, name in _imports(path.read_bytes()):
                waiting += module_files(name, [path.parents[level - 1]] if level else roots)
    return found


def imported_by_text(source: str, roots: Sequence[Path]) -> Iterator[Path]:
    """The modules below `roots` that a program, as given to `python -c`, imports directly."""
    return (file for _, name in _imports(source.encode()) for file in module_files(name, roots))


def module_files(name: str, roots: Sequence[Path]) -> Iterator[Path]:
    """The module that holds a dotted name, and the packages on the way to it."""
    parts = list(takewhile(re.compile(r"[\w-]{1,200}").fullmatch, name.split(".")))
    for root in roots:
        for length in range(1, len(parts) + 1):
            path = root.joinpath(*parts[:length])
            files = (path / "__init__.py", path.with_name(f"{path.name}.py"))
            yield from (file for file in files if file.is_file())


def imported_names(file: Path) -> set[str]:
    """The top-level packages that a file imports."""
    return {name.partition(".")[0] for level, name in _imports(file.read_bytes()) if not level}


def named_modules(value: object) -> set[str]:
    """The modules that settings or a command name as `module:Name`, as of an environment."""
    if isinstance(value, str):
        return set(re.findall(r"(?<![\w./-])([^\W\d][\w.]*):(?=\w)", value))
    parts = value.values() if isinstance(value, Mapping) else value
    if not isinstance(parts, Iterable):
        return set()
    return {name for part in parts for name in named_modules(part)}


@cache
def _imports(source: bytes) -> list[tuple[int, str]]:
    """Each imported name, after how many folders up a relative import starts."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return []  # Python says what is wrong with it, when the stage runs.
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            dotted = (".".join(filter(None, (node.module, alias.name))) for alias in node.names)
            names += [(node.level, name) for name in dotted]
        elif isinstance(node, ast.Call) and _called(node) in ("import_module", "__import__"):
            names += [(0, str(a.value)) for a in node.args[:1] if isinstance(a, ast.Constant)]
    return names


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))
