"""The project declares what it imports, and its wheel is whole."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from zipfile import ZipFile

from embodiflow.sources import PACKAGE, imported_names
from support import command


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


def test_the_wheel_holds_every_file_of_the_package(pytestconfig, tmp_path):
    """It is built as in the images, from only what .dockerignore lets in."""
    root, context = pytestconfig.rootpath, tmp_path / "context"
    admitted = re.findall(r"(?m)^!(.*)", (root / ".dockerignore").read_text())
    context.mkdir()
    command(root, "cp", "--archive", "--parents", *admitted, context)
    command(context, sys.executable, "-m", "hatchling", "build", "--target", "wheel")
    [wheel] = context.glob("dist/*.whl")
    files = [path for path in (root / "tasks").rglob("*") if not path.is_dir()]
    with ZipFile(wheel) as archive:
        for path in (path for path in files if "__pycache__" not in path.parts):
            assert archive.read(path.relative_to(root / "tasks").as_posix()) == path.read_bytes()
