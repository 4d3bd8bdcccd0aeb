"""A stage depends on exactly the code that it imports and the folders that its settings name."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.code import write_fingerprints
from embodiflow.ops.workspace import init
from embodiflow.params.editing import edit_params
from embodiflow.sources import PACKAGE
from embodiflow.stages.digests import folder_digest
from embodiflow.stages.fingerprint import FOLDER, check_fingerprint, code_listing
from support import add_stages


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return init(tmp_path / "workspace", "smoke").root


def listed(root):
    write_fingerprints(root / FOLDER)
    return {path.stem: path.read_text() for path in (root / FOLDER).iterdir()}


def changed_by(root, edit):
    before = listed(root)
    edit()
    return {name for name, text in listed(root).items() if text != before[name]}


@pytest.mark.parametrize("stage", ["data.split", "policy.oracle", "goals.core"])
def test_the_fingerprint_covers_every_module_that_the_stage_loads(stage, tmp_path):
    script = f"""
import sys, embodiflow.stages.__main__, embodiflow.stages.{stage}
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("embodiflow")), sep="\\n")
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    listing = code_listing(stage.partition(".")[2], tmp_path)
    assert {str(PACKAGE / name) for name in listing if name.endswith(".py")} == set(loaded)


def test_an_edit_changes_the_fingerprints_of_the_stages_that_import_it(tmp_path):
    shutil.copytree(PACKAGE, copy := tmp_path / "embodiflow")
    for edited in ("policy/ppo.py", "ops/pipeline/runner.py", "cli/training.py"):
        with (copy / edited).open("a") as file:
            file.write("EDITED = True\n")
    stages = ["fetch", "sft", "oracle", "prior", "ppo", "encoder"]
    root = tmp_path / "workspace"
    changed = [s for s in stages if code_listing(s, root, copy) != code_listing(s, root)]
    assert changed == ["ppo"]


def test_an_edit_to_the_practice_wordings_makes_new_commands(tmp_path):
    shutil.copytree(PACKAGE, copy := tmp_path / "embodiflow")
    with (copy / "goals/data/practice/phrases.yaml").open("a") as file:
        file.write("edited: yes\n")
    root = tmp_path / "workspace"
    assert code_listing("affordances", root, copy) != code_listing("affordances", root)
    assert code_listing("ppo", root, copy) == code_listing("ppo", root)


def test_libraries_installed_beside_the_package_are_not_listed(tmp_path):
    shutil.copytree(PACKAGE, copy := tmp_path / "site-packages/embodiflow")
    (copy.parent / "torch.py").touch()
    (tmp_path / "mine.py").write_text("import torch, embodiflow.errors")
    assert code_listing("ppo", tmp_path, copy) == code_listing("ppo", tmp_path)
    assert code_listing("mine", tmp_path, copy).keys() == {"./mine.py", "__init__.py", "errors.py"}


def test_a_workspace_module_belongs_to_the_stages_that_name_it(root):
    for name, text in {"myenv": "import walls", "walls": "", "count": "import walls"}.items():
        (root / f"{name}.py").write_text(text)
    add_stages(
        root,
        """
  second:
    foreach: {mine: "myenv:Mine-v0", theirs: MiniGrid-Empty-5x5-v0}
    do:
      cmd: python -m embodiflow.stages oracle --set oracle.env=${item}
      deps: ["build/code/oracle-${key}.txt"]
      params: [oracle]
  count:
    cmd: python -m embodiflow.stages count
    deps: [build/code/count.txt]
""",
    )
    assert changed_by(root, lambda: (root / "walls.py").write_text("A = 1")) == {
        "oracle-mine",
        "count",
    }
    edit_params(root / "params.yaml", {"oracle": {"env": "myenv:Mine-v0"}})
    changed = changed_by(root, lambda: (root / "myenv.py").write_text(""))
    usual = {name for name in changed if not name.startswith("study")}
    assert usual == {"oracle-mine", "oracle", "ppo", "evaluate_policy"}


@pytest.fixture
def folder(root, tmp_path):
    (folder := tmp_path / "my weights").mkdir()
    (folder / "model.safetensors").write_text("old")
    edit_params(root / "params.yaml", {"prior": {"backbone": {"name": str(folder)}}})
    return folder


def test_new_weights_in_a_folder_are_noticed_even_with_the_same_size_and_time(root, folder):
    def replace():
        stat = (path := folder / "model.safetensors").stat()
        path.write_text("new")
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    studies = {"study_environment", "study_losses", "study_shift"}  # Each trains a prior.
    assert changed_by(root, replace) == {"prior", *studies}


def test_a_folder_is_read_once_and_is_the_same_wherever_it_is_copied(folder, tmp_path, monkeypatch):
    digest = folder_digest(shutil.copytree(folder, tmp_path / "copy"))
    (folder / ".lock").touch()
    assert folder_digest(folder) == digest
    monkeypatch.delattr("hashlib.file_digest")
    assert folder_digest(folder) == digest


def test_a_folder_that_only_the_worker_has_is_pinned_by_its_revision(root, folder):
    def start_elsewhere(revision):
        backbone = {"name": str(folder), "revision": revision}
        edit_params(root / "params.yaml", {"prior": {"backbone": backbone}})
        hidden = folder.rename(Path(f"{folder}.elsewhere"))
        listed(root)
        hidden.rename(folder)
        check_fingerprint("prior", {"prior": {"backbone": backbone}}, root)

    with pytest.raises(EmbodiflowError, match=f"set its revision to {folder_digest(folder)}"):
        start_elsewhere(None)
    start_elsewhere(folder_digest(folder))
