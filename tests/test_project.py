"""The project declares what it imports."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from embodiflow.sources import PACKAGE, imported_names


def canonical(name):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()


def test_every_imported_package_is_declared(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    owners, undeclared = packages_distributions(), set()
    for file in PACKAGE.rglob("*.py"):
        extra = project["optional-dependencies"]["bench"] if "bench" in file.parts else []
        declared = set(map(canonical, project["dependencies"] + extra))
        for name in imported_names(file) - sys.stdlib_module_names:
            if not name.startswith("embodiflow") and not declared & set(
                map(canonical, owners[name])
            ):
                undeclared.add(name)
    assert not undeclared
