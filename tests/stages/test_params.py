"""Parameters are refused by name, and a stage depends on exactly the code that it imports."""

import shutil
import subprocess
import sys

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.templates.files import PROFILES
from embodiflow.ops.workspace import init
from embodiflow.params.checking import load_params
from embodiflow.params.editing import edit_params, parse_settings
from embodiflow.sources import PACKAGE
from embodiflow.stages.fingerprint import code_listing


@pytest.fixture
def root(tmp_path):
    return init(tmp_path / "workspace", "smoke").root


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_is_valid_and_keeps_the_comments(tmp_path, profile):
    root = init(tmp_path / profile, profile).root
    pools = load_params(root).pools
    assert 1 + len(pools.temperatures) * pools.group_size == 9
    assert "# keep every nth example" in (root / "params.yaml").read_text()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ppo.clpi=0.1", "ppo.clpi: unknown key"),
        ("ppo.clip=-1", "ppo.clip: Input should be greater than 0"),
        ("ppo.clip=.nan", "ppo.clip"),
        ("sft.epochs=true", "sft.epochs"),
        ("sft.epochs=2.5", "sft.epochs"),
        ("ppo.guidance.rule=vibes", "ppo.guidance.rule"),
        ("pools.temperatures=[0]", "pools: .*temperatures"),
        ("schedules.goals=daily", "schedules.goals"),
        ("seed", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_by_name(root, setting, message):
    with pytest.raises(EmbodiflowError, match=message):
        edit_params(root / "params.yaml", parse_settings([setting]))
        load_params(root)


@pytest.mark.parametrize(("old", "new"), [("  clip:", "  clpi:"), ("\nppo:", "\nppoo:")])
def test_a_misspelt_key_in_the_file_is_refused_by_name(root, old, new):
    path = root / "params.yaml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(EmbodiflowError, match=f"{new.strip()} unknown key"):
        load_params(root)


def test_a_file_saved_on_windows_reads_the_same(root):
    expected, path = load_params(root), root / "params.yaml"
    path.write_text(
        path.read_text().replace("0.0001", "1e-4"), encoding="utf-8-sig", newline="\r\n"
    )
    assert load_params(root) == expected


@pytest.mark.parametrize("stage", ["data.split", "policy.oracle", "goals.core"])
def test_the_fingerprint_covers_every_module_that_the_stage_loads(stage, tmp_path):
    script = f"""
import sys, embodiflow.stages.__main__, embodiflow.stages.{stage}
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("embodiflow")), sep="\\n")
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    listing = code_listing(stage.partition(".")[2], tmp_path)
    assert {str(PACKAGE / name) for name in listing} == set(loaded)


def test_an_edit_changes_the_fingerprints_of_the_stages_that_import_it(tmp_path):
    shutil.copytree(PACKAGE, copy := tmp_path / "embodiflow")
    for edited in ("policy/ppo.py", "ops/pipeline/runner.py", "cli/training.py"):
        with (copy / edited).open("a") as file:
            file.write("EDITED = True\n")
    stages = ["fetch", "sft", "oracle", "prior", "ppo", "encoder"]
    root = tmp_path / "workspace"
    changed = [s for s in stages if code_listing(s, root, copy) != code_listing(s, root)]
    assert changed == ["ppo"]
