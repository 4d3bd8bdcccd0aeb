"""Tiny models and a trained workspace. The model tests need no Airflow, DVC or MLflow."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import settings

from embodiflow.bench.goals import generated_examples
from embodiflow.goals.config import SftConfig
from embodiflow.learning.config import Backbone
from embodiflow.learning.job import Job

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def fp32(monkeypatch):
    monkeypatch.setenv("EMBODIFLOW_PRECISION", "fp32")


@pytest.fixture(scope="session")
def examples():
    return generated_examples(48)


@pytest.fixture(scope="session")
def sft_config():
    return SftConfig(
        epochs=2,
        batch_size=8,
        learning_rate=0.01,
        partial_views=0.2,
        practice=0.5,
        balance=0.5,
        processes=1,
        gradient_checkpointing=False,
        backbone=Backbone("random:tiny-llama"),
        renamed=0.2,
        rank=4,
        alpha=8,
    )


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    """Stop `train(job)` after so many checkpoints, and return what a second call makes of them."""
    monkeypatch.setenv("EMBODIFLOW_CHECKPOINT_SECONDS", "0")

    def run(train, after):
        class Stopping(Job):
            def checkpoint(self, state, last=False):
                super().checkpoint(state, last)
                if len(self.curves) == after:
                    raise KeyboardInterrupt

        class Resuming(Job):
            def log(self, step, **values):
                assert len(self.curves) >= after, "it started again from the beginning"
                super().log(step, **values)

        with pytest.raises(KeyboardInterrupt):
            train(Stopping(checkpoints=tmp_path / "checkpoints", quiet=True))
        return train(Resuming(checkpoints=tmp_path / "checkpoints", quiet=True))

    return run


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """A `smoke` workspace after its first run through Airflow, and what that run printed.

    pytest's parallel workers share one.
    """
    from filelock import FileLock

    from support import cli

    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    root, printed = shared / "first" / "my 工作区", shared / "first.json"
    with FileLock(shared / "first.lock"):
        if not printed.exists():
            cli(shared, "init", root, "--profile", "smoke")
            run = cli(root, "run")
            printed.write_text(json.dumps({"stdout": run.stdout, "stderr": run.stderr}))
    return root, SimpleNamespace(**json.loads(printed.read_text()))


@pytest.fixture
def trained(first_run, tmp_path):
    """A copy of that workspace to change at will."""
    from embodiflow.ops.system.paths import Workspace

    return Workspace(shutil.copytree(first_run[0], tmp_path / "a copy", symlinks=True))


@pytest.fixture(scope="session")
def first_toy(tmp_path_factory):
    from toy import Toy

    (made := Toy.create(tmp_path_factory.mktemp("toy") / "workspace")).train()
    return made


@pytest.fixture
def toy(first_toy, tmp_path):
    """A copy of a workspace whose own model, `toy`, has its first champion."""
    from embodiflow.ops.system.paths import Workspace

    return type(first_toy)(
        Workspace(shutil.copytree(first_toy.root, tmp_path / "toy", symlinks=True))
    )
