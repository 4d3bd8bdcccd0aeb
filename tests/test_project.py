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
            # apache-airflow is made of distributions such as apache-airflow-core.
            parts = {canonical(each).removesuffix("-core") for each in owners.get(name, ())}
            if not name.startswith("embodiflow") and not declared & parts:
                undeclared.add(name)
    assert not undeclared
