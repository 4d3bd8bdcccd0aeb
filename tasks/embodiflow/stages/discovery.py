"""Finding a stage's module by its name, and what its `run` function takes."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.job import Job
from embodiflow.sources import PACKAGE, module_files

CODE = "code"
OPTIONS = (Path, str, int, float)  # The types of the arguments that the command line gives.


@cache
def stage_modules(package: Path = PACKAGE) -> dict[str, str]:
    """The dotted name of each built-in stage's module, by the stage's name."""
    files = (path for part in ("stages", "studies") for path in (package / part).rglob("*.py"))
    return {
        path.stem: ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for path in files
        if b"\ndef run(" in path.read_bytes()
    } | {CODE: "embodiflow.ops.pipeline.code"}  # It reads dvc.yaml, so it lives with DVC.


def run_function(name: str, root: Path) -> Callable[..., None]:
    """That of a built-in stage, or else of the module of that name at the workspace's root."""
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    if name not in stage_modules() and not (
        all(map(str.isidentifier, name.split("."))) and any(module_files(name, [root]))
    ):
        raise EmbodiflowError(
            f"there is no stage {name!r}: the workspace has no {name}.py, and the built-in "
            f"ones are {', '.join(sorted(stage_modules()))}"
        )
    module = import_module(stage_modules().get(name, name))
    if not callable(run := getattr(module, "run", None)):
        raise EmbodiflowError(f"{name} is not a stage: {module.__file__} has no `run` function")
    return run


def argument_types(run: Callable[..., None]) -> dict[str, Any]:
    hints, names = get_type_hints(run), inspect.signature(run).parameters
    if untyped := [name for name in names if name not in hints]:
        raise EmbodiflowError(
            f"{run.__module__}.run needs a type on its argument {untyped[0]}: Job, Path, str, "
            "int, float, or the dataclass of a section of params.yaml"
        )
    return {name: hints[name] for name in names}


def section_types(run: Callable[..., None]) -> dict[str, Any]:
    """Of the arguments that are sections of params.yaml."""
    return {key: kind for key, kind in argument_types(run).items() if kind not in (Job, *OPTIONS)}
