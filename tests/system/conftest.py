"""Workspaces with a registry and nothing trained."""

import shutil

import pytest

from embodiflow.ops.release.tracking import connect
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.workspace import init


@pytest.fixture(scope="session")
def _blank(tmp_path_factory):
    connect(made := init(tmp_path_factory.mktemp("blank") / "workspace", "smoke"))
    return made.root


@pytest.fixture
def workspace(_blank, tmp_path):
    return Workspace(shutil.copytree(_blank, tmp_path / "feature%2Fx ?#工"))
