"""`upgrade` brings an earlier workspace forward, and keeps whatever its user made of it."""

import hashlib
import json
import re
import runpy
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.system.git import git
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.templates.files import PROFILES, template_texts, write_template
from embodiflow.ops.templates.merging import merged_text
from embodiflow.ops.templates.outline import outline, rewritten
from embodiflow.ops.upgrade import upgrade
from embodiflow.params.checking import load_params
from embodiflow.params.files import flattened, read_values, read_yaml
from embodiflow.params.formats import FORMAT
from support import add_stages, cli, commit_all

# What each format's template says, in every profile.
DIGESTS = {1: "90c141d3ee4a8e48", 2: "549882d28b351064"}


def earlier(folder, profile="smoke", format=1):
    write_template(folder, profile, format)
    git(folder, "init")
    commit_all(folder)
    return Workspace(folder)


@pytest.fixture
def old(tmp_path):
    return earlier(tmp_path)


def edit(path, before, after):
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after, 1))


def edit_stages(root, change):
    """As a program would, with none of the file's comments or layout left."""
    pipeline = read_yaml(root / "dvc.yaml")
    change(pipeline["stages"])
    YAML(typ="safe").dump(pipeline, root / "dvc.yaml")


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_template_cannot_change_under_its_number(format):
    said = [
        (path, outline(text).value if path.endswith(".yaml") else text)
        for profile in PROFILES
        for path, text in template_texts(profile, format).items()
    ]
    digest = hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:16]
    assert digest == DIGESTS[format], 'follow "Changing the template" in docs/upgrading.md'


@pytest.mark.parametrize("format", range(1, FORMAT))
@pytest.mark.parametrize("profile", PROFILES)
def test_an_unedited_workspace_gets_today_s_files_and_keeps_its_values(tmp_path, profile, format):
    workspace = earlier(tmp_path / "old", profile, format)
    write_template(fresh := tmp_path / "new", profile)
    before = flattened(read_values(workspace.root)) | {"workspace_format": FORMAT}
    before |= {"oracle.view": "full"}
    before = {k: v for k, v in before.items() if not re.match(r"follower\.|dem.*\.episodes", k)}
    assert "+workspace_format" in upgrade(workspace).diff
    today = flattened(read_values(fresh))
    assert flattened(read_values(workspace.root)) == {k: before.get(k, v) for k, v in today.items()}
    for path, text in template_texts(profile).items():
        if not path.endswith("params.yaml"):
            assert (workspace.root / path).read_text() == text
    assert upgrade(workspace).files == []
    assert git(workspace.root, "rev-list", "--count", "HEAD") == "1"


def test_values_comments_stages_and_edits_are_kept(old):
    root = old.root
    edit(root / "params.yaml", "  clip: 0.2\n", "  # Ask Mei first.\n  clip: 1e-1  # 更小\n")
    edit(root / "params.yaml", "  shots: 3\n", "  shots: 5  # the reviewers asked\n")
    edit(root / "params.yaml", "  policy: 0 2 * * 0\n", "")
    edit(root / "params.yaml", "workers:", "count:\n    'unit': lines\n\nworkers:")
    edit(root / "dvc.yaml", "--data build/split\n", "--data build/split && echo done\n")
    edit(root / "dvc.yaml", "params: [seed, ppo]", "params: [seed, ppo, count]  # for the plot")
    edit(root / "dvc.yaml", "  evaluate_goals:\n", "  # Slow on a laptop.\n  evaluate_goals:\n")
    edit(root / "studies/environments/dvc.yaml", "DoorKey-16x16", "DoorKey-5x5")
    edit(root / "dags/embodiflow_dags.py", "import build_dags", "import build_dags  # noqa")
    own = "  count:\n    cmd: |\n      # all\n      wc -l x\n    deps: [build/core]  # mine\n"
    add_stages(root, own + "  shots:\n    cmd: echo\n    params: [goal_study.shots]\n")
    upgrade(old)

    params, graph = (root / "params.yaml").read_text(), read_graph(root)
    assert "  # Ask Mei first.\n  clip: 1e-1  # 更小\n" in params
    assert "count:\n    'unit': lines\n" in params
    assert "goal_study" not in params
    assert "shots: 5  # the reviewers asked" in (root / "studies/goals/params.yaml").read_text()
    assert "policy" not in load_params(root).schedules
    for kept in (own, "  # Slow on a laptop.\n  evaluate_goals:\n", "# for the plot"):
        assert kept in (root / "dvc.yaml").read_text()
    assert graph["evaluate_goals"].command.endswith("interpreter --data build/split && echo done")
    assert {"count", "ppo.clip"} < graph["ppo"].params().keys()
    assert "ppo" not in graph["ppo"].params()
    assert graph["shots"].params() == {"goal_study.shots": 5}
    assert "studies/environments/dvc.yaml:environment@DoorKey-5x5" in graph
    dags = (root / "dags/embodiflow_dags.py").read_text()
    assert "scheduler.dags import build_dags  # noqa" in dags
    assert upgrade(old).files == []


def test_what_was_deleted_stays_deleted_and_brings_no_new_stage(old):
    gone = {"oracle", "prior", "ppo", "evaluate_policy"}
    edit_stages(old.root, lambda stages: [stages.pop(name) for name in gone])
    shutil.rmtree(old.root / "studies/room")
    upgrade(old)
    graph = read_graph(old.root)
    assert not graph.keys() & {*gone, "policy"}
    assert graph["evaluate_goals"].upstream.count("interpreter") == 1
    assert not (old.root / "studies/room").exists()


def test_a_stage_of_one_s_own_that_registers_a_built_in_model_follows_it(old):
    edit_stages(old.root, lambda stages: stages.update(judge=stages.pop("evaluate_policy")))
    upgrade(old)
    judge = read_graph(old.root)["judge"]
    assert "policy" in judge.upstream
    assert (judge.meta.registers.model, bool(judge.meta.registers.kind)) == ("build/policy", True)


def test_files_saved_on_windows_stay_so(old):
    path = old.root / "params.yaml"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    upgrade(old)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf#")
    assert not re.search(b"(?<!\r)\n", path.read_bytes())
    assert load_params(old.root).gate.min_examples == 0


@pytest.mark.parametrize(
    ("file", "before", "after", "message"),
    [
        ("dvc.yaml", "--model build/core", "--model build/sft", "stages.evaluate_goals.cmd: you"),
        ("dvc.yaml", "  fetch:", "  policy: {cmd: ls}\n  fetch:", "stages.policy: .*Rename"),
        ("dags/embodiflow_dags.py", "embodiflow.ops.dags", "mine", "dags/embodiflow_dags.py"),
        ("params.yaml", "  clip: 0.2", "  clip: -1", "ppo.clip"),
    ],
)
def test_a_conflict_is_named_and_changes_nothing(old, file, before, after, message):
    edit(old.root / file, before, after)
    commit_all(old.root)
    with pytest.raises(EmbodiflowError, match=f"(?s)nothing was changed.*{message}"):
        upgrade(old)
    assert git(old.root, "status", "--porcelain") == ""


def test_an_upgrade_that_was_killed_before_its_last_file_can_be_run_again(old):
    path = old.root / "params.yaml"
    edit(path, "shots: 3", "shots: 5")
    edit(old.root / "dvc.yaml", "--data build/split\n", "--data build/split && echo done\n")
    before = path.read_text()
    upgrade(old)
    commit_all(old.root)
    path.write_text(before)
    upgrade(old)
    assert git(old.root, "status", "--porcelain") == ""


def test_what_needs_an_upgrade_says_so(old):
    assert "run embodiflow upgrade" in cli(old.root, "run", "data", ok=False).stderr
    with pytest.raises(EmbodiflowError, match="run embodiflow upgrade"):
        runpy.run_path(old.root / "dags/embodiflow_dags.py")
    assert "+++ b/dvc.yaml" in cli(old.root, "upgrade").stdout


def test_a_workspace_from_a_newer_release_is_refused(old):
    edit(old.root / "params.yaml", "seed: 0", f"seed: 0\nworkspace_format: {FORMAT + 1}")
    for command in (upgrade, lambda workspace: load_params(workspace.root)):
        with pytest.raises(EmbodiflowError, match="install the newer release"):
            command(old)


words = st.text("ab#: '-é", min_size=1, max_size=4)
values = st.recursive(
    st.none() | st.integers(0, 3) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=8,
)
documents = st.dictionaries(st.sampled_from("xyz"), values, min_size=1)


@given(documents, documents, documents, st.integers(2, 4))
def test_a_rewritten_file_says_what_was_wanted(tmp_path_factory, mine, theirs, wanted, indent):
    def written(value, indent):
        yaml, path = YAML(), tmp_path_factory.getbasetemp() / "any.yaml"
        yaml.indent(mapping=indent)
        yaml.dump(value, path)
        return outline(path.read_text())

    base = written(mine, indent)
    for each in (wanted, theirs, mine):
        assert outline(rewritten(base, base, written(theirs, 2), each)).value == each


@given(st.text("ab \n"), st.text("ab \n"))
def test_an_edit_that_only_one_side_made_or_both_did_is_kept(base, edited):
    for sides in (base, edited), (edited, base), (edited, edited):
        assert merged_text(base, *sides) == edited
