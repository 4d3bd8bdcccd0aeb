"""Bad settings are refused by name, and each setting belongs to the stages that read it."""

from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.templates.files import PROFILES
from embodiflow.ops.workspace import init
from embodiflow.params.checking import check_stages, load_params
from embodiflow.params.editing import edit_params, parse_settings
from embodiflow.params.files import flattened, read_values
from support import add_stages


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
        ("schedules.goals=0 0 31 2 *", "schedules.goals"),
        ("seed", "KEY=VALUE"),
        ("ppo..clip=1", "KEY=VALUE"),
        ("seed=", "seed: Input should be a valid integer"),
        ("seed={}", "seed: Input should be a valid integer"),
        ("seed=2024-13-45", "seed: Input should be a valid integer"),
        ("ppo=null", "ppo: Input should be an object"),
        ("seed.x=2", "seed.x: unknown key"),
        ("seed=1;seed.x=2", "seed is set twice"),
        ("seed.x=2;seed=1", "seed is set twice"),
        ("ppo={clip: 0.1};ppo.clip=0.3", "ppo.clip is set twice"),
        ("gate.approval=no", "gate.approval"),
        ("core.sft_weight=0;core.rank_weight=0", "core: .*no loss"),
        ("sft.backbone.name=../weights", "sft.backbone.name"),
        ("goal_study.shots=0", "goal_study.shots"),
        ("goal_study.endpoint.url=localhost", "goal_study.endpoint"),
        ("room_study.dropouts=[1]", "room_study: dropouts"),
    ],
)
def test_a_bad_setting_is_refused_by_name(root, setting, message):
    with pytest.raises(EmbodiflowError, match=message):
        edit_params(root / "params.yaml", parse_settings(setting.split(";")))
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


@pytest.mark.parametrize(
    ("line", "message"),
    [("seed: 1", 'line .*duplicate key "seed"'), ("x: */5", "line "), ("env_study: {}", "belongs")],
)
def test_a_surprise_in_the_yaml_is_explained_in_one_line(root, line, message):
    with (root / "params.yaml").open("a") as file:
        print(line, file=file)
    with pytest.raises(EmbodiflowError, match=rf"\A.*{message}.*\Z"):
        load_params(root)


@given(st.lists(st.text("ab.= \r{}[]:,*&!@1", max_size=10), max_size=3))
def test_settings_are_read_or_refused_whatever_space_is_around_them(settings):
    def outcome(lines):
        try:
            return repr(parse_settings(lines))
        except EmbodiflowError as error:
            return str(error)

    assert outcome(["", *(f" {line}\r" for line in settings), " \r"]) == outcome(settings)


def test_a_study_s_setting_is_changed_in_the_study_s_file(root):
    snapshots = Snapshots(Workspace(root))
    with snapshots.opened(snapshots.take(["", " goal_study.shots = 2\r"]), "test") as clone:
        assert "shots: 2" in (clone / "studies/goals/params.yaml").read_text()
        assert (clone / "params.yaml").read_text() == (root / "params.yaml").read_text()


OWN = "  own:\n    cmd: python -m embodiflow.stages ppo {}\n"
REGISTERS = "\n    meta: {registers: {name: %s, model: m, validation: v}}"


@pytest.mark.parametrize(
    ("stage", "params", "message"),
    [
        ("--set ppo.clpi=1", "", r"ppo.clpi: unknown key \(in a --set of own"),
        ("--set=ppo.clip=0", "", "ppo.clip: Input should be greater"),
        ("--set ppo.clip=@ppo.clpi", "", "ppo.clpi: unknown key"),
        (REGISTERS % "mine", "", "own has no `meta.registers.kind`"),
        (REGISTERS % "a/b", "", "own.meta.registers.name"),
        (REGISTERS % "action-prior", "", "both register action-prior"),
        ("", "schedules:\n  gaols: null", "schedules.gaols: .*no DAG"),
        ("", "  models:\n    typo: {floor: 0, margin: 1}", "gate.models.typo: .*no model"),
    ],
)
def test_what_does_not_fit_the_stages_is_refused_by_name(root, stage, params, message):
    add_stages(root, OWN.format(stage))
    path, section = root / "params.yaml", params.partition("\n")[0]
    if params:
        path.write_text(path.read_text().replace(f"\n{section}", f"\n{params}\n#"))
    with pytest.raises(EmbodiflowError, match=message):
        check_stages(root, read_graph(root).values())


@pytest.mark.parametrize(
    ("section", "serving", "stage"),
    [
        (
            "pools",
            {"unsure_below", "recall_weight", "title_weight", "precision", "score_only"},
            "interpreter",
        ),
        ("ppo", {"service_dropout"}, "policy"),
    ],
)
def test_training_depends_on_every_key_but_those_that_act_on_answers(root, section, serving, stage):
    def declared(name):
        keys = (key.split(".") for key in flattened(graph[name].params()))
        return {key[1] for key in keys if key[0] == section}

    graph, every = read_graph(root), fields(getattr(load_params(root), section))
    assert declared(section) == {field.name for field in every} - serving
    assert declared(stage) >= serving


def test_the_paper_profile_has_none_of_our_additions(tmp_path):
    values = flattened(read_values(init(tmp_path / "paper", "paper").root))
    ours = "practice partial_views renamed balance perturbed recall_weight title_weight"
    ours += " unsure_below precision constrained distill_weight bank"
    assert not [
        key for key, value in values.items() if value and key.split(".")[-1] in ours.split()
    ]
    assert values["affordances.commands"] == 0
    assert values["pools.score_only"]


def test_init_takes_settings_and_refuses_unknown_ones_before_it_writes(tmp_path):
    assert read_values(init(tmp_path / "w", settings=["fetch.every=0"]).root)["fetch"]["every"] == 0
    with pytest.raises(EmbodiflowError, match=r"fetch\.evry: unknown key"):
        init(tmp_path / "other", settings=["fetch.evry=0"])
    assert not (tmp_path / "other").exists()


def test_a_stage_sees_its_declared_values_as_they_are_now(root):
    (root / "whole.json").write_text('{"depth": 2}')
    (root / "part.yaml").write_text("sizes: [3, 4]\nother: 5\n")
    params = "[seed, {whole.json: null}, {part.yaml: [sizes.1, absent]}]"
    add_stages(root, f"  mine:\n    cmd: echo\n    params: {params}\n")
    stage = read_graph(root)["mine"]
    assert stage.params() == {"seed": 0, "depth": 2, "sizes.1": 4}

    (root / "part.yaml").write_text("sizes: [3, 6]\nother: 5\n")
    assert stage.params()["sizes.1"] == 6
