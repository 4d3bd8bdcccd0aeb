"""The code that a stage imports, as a file that DVC can depend on."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from embodiflow.errors import EmbodiflowError

PACKAGE = Path(__file__).parents[1]
FOLDER = Path("build/code")


def write_fingerprints(folder: Path, package: Path = PACKAGE) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for module in (package / "stages").glob("*.py"):
        if b"\ndef run(" in module.read_bytes():
            (folder / f"{module.stem}.txt").write_text(fingerprint(module.stem, package))


def check_fingerprint(stage: str) -> None:
    """Refuse to run other code than the run's lineage will name."""
    recorded = FOLDER / f"{stage}.txt"
    if stage != "code" and recorded.exists() and recorded.read_text() != fingerprint(stage):
        raise EmbodiflowError(
            f"the installed code of {stage} is not the code in {recorded}. Start the run again, "
            "with the same embodiflow on every worker."
        )


def fingerprint(stage: str, package: Path = PACKAGE) -> str:
    """A line for each module that the stage imports, directly or not: its hash and its path."""
    waiting = [package / "stages" / "__main__.py", package / "stages" / f"{stage}.py"]
    sources: dict[Path, bytes] = {}
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = path.read_bytes()
            waiting += (file for name in _imports(sources[path]) for file in _files(package, name))
    return "".join(
        f"{hashlib.sha256(source).hexdigest()}  {path.relative_to(package).as_posix()}\n"
        for path, source in sorted(sources.items())
    )


@cache
def _imports(source: bytes) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return [name for name in names if name.startswith("embodiflow.")]


def _files(package: Path, name: str) -> Iterator[Path]:
    """The module that holds a dotted name, and the packages on the way to it."""
    parts = name.split(".")[1:]
    for length in range(len(parts) + 1):
        path = package.joinpath(*parts[:length])
        yield from (
            file for file in (path / "__init__.py", path.with_suffix(".py")) if file.exists()
        )
