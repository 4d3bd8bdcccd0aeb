"""Making a process behave as if only an export's requirements were installed."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def hide_all_but(requirements: Iterable[str], code: Path) -> None:
    """From now on, importing any other installed package fails. `code` has its own modules."""
    needed = with_dependencies(requirements) | {"embodiflow"}
    kept = {"__main__", *sys.stdlib_module_names, *(path.stem for path in code.iterdir())}
    for module, owners in packages_distributions().items():
        if needed.isdisjoint(map(canonicalize_name, owners)) and module not in kept:
            sys.modules[module] = None  # type: ignore[assignment]


def with_dependencies(requirements: Iterable[str]) -> set[str]:
    """The names of the packages that pip installs for them."""
    waiting, found = list(map(Requirement, requirements)), set[str]()
    while waiting:
        if (name := canonicalize_name((wanted := waiting.pop()).name)) not in found:
            found.add(name)
            with suppress(PackageNotFoundError):
                for each in map(Requirement, requires(name) or ()):
                    extras = ({"extra": extra} for extra in ("", *wanted.extras))
                    if not each.marker or any(map(each.marker.evaluate, extras)):
                        waiting.append(each)
    return found
