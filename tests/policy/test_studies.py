"""The baselines learn, and the policy's studies run from end to end on `smoke`."""

from functools import partial
from statistics import fmean
from types import SimpleNamespace

import pytest

from embodiflow.files import read_json
from embodiflow.learning.job import Job
from embodiflow.studies.room.config import RoomStudyConfig, ValueConfig
from embodiflow.studies.room.reproduction import Reproduction, outcome
from embodiflow.studies.room.value_learning import dqn, q_learning
from embodiflow.studies.shift.adaptation import Progress
from embodiflow.studies.shift.config import ShiftStudyConfig

ROOM = "ULPS-Room-4x4-v0"


def episodes(count, success, steps=10, reward=0.0):
    return [SimpleNamespace(success=success, actions=[0] * steps, rewards=[reward])] * count


@pytest.mark.parametrize(("method", "rate"), [(q_learning, 0.5), (dqn, 0.002)])
def test_a_baseline_learns_the_small_room(method, rate):
    played = list(method(ROOM, ValueConfig(250, rate, 0.95, 100, 0.02), seed=0))
    assert fmean(len(episode.actions) for episode in played[:20]) > 30
    assert fmean(len(episode.actions) for episode in played[-20:]) < 10


def test_an_outcome_counts_steps_over_wins_and_returns_by_the_trapezoid():
    played = episodes(1, False, 50, 0.5) + episodes(1, True, 7, 2) + episodes(2, True, 10, 1)
    assert outcome(lambda seed: played, 0) == {"success": 75, "steps": 9, "reward_auc": 3.75}


def test_a_setting_is_chosen_on_a_seed_that_is_not_reported():
    def method(lucky, seed):
        return episodes(2, (seed == 0) == lucky, reward=float((seed == 0) == lucky))

    settings = {"steady": partial(method, False), "lucky": partial(method, True)}
    study = Reproduction(ROOM, None, None, SimpleNamespace(seeds=3, processes=1))
    found = study.compare({"it": settings}, Job(seed=0, quiet=True))["it"]
    assert (found["tuned"], found["success"]) == ("lucky", [0, 0])


def test_progress_notes_the_first_window_at_90_and_keeps_within_the_budget():
    progress = Progress(budget=2400, steps_per_update=500)
    rounds = [episodes(50, False), episodes(50, True), episodes(40, True) + episodes(10, False)]
    assert [progress(each) for each in rounds] == [False] * 3
    assert progress(episodes(50, True))
    assert (progress.steps_to_target, progress.steps) == (1500, 2000)


def test_the_studies_fill_their_tables(tmp_path):
    pytest.importorskip("pydantic")
    from embodiflow.ops.workspace import init
    from embodiflow.params.checking import load_params
    from embodiflow.params.files import read_section
    from embodiflow.studies.environments import study_losses
    from embodiflow.studies.guidance import study_guidance
    from embodiflow.studies.room import study_calibration, study_room, study_room_prior
    from embodiflow.studies.shift import study_shift

    root, folder = init(tmp_path / "workspace", "smoke").root, tmp_path / "room"
    room, ppo = read_section(RoomStudyConfig, "room_study", root), load_params(root).ppo
    shift = read_section(ShiftStudyConfig, "shift_study", root)

    def results(stage, *arguments):
        stage.run(Job(quiet=True), *arguments, tmp_path / "results.json")
        return read_json(tmp_path / "results.json")

    assert results(study_room_prior, room, folder)["train_states"] == 300
    table = results(study_calibration, ppo, room, folder, "ULPS-Room-6x6-v0")
    assert table["ULPS-Room-6x6-v0"]["mc dropout, entropy"].keys() >= {"ece", "brier"}
    methods = results(study_room, ppo, room, "methods", ROOM, folder)
    assert len(methods) == 8
    assert "learning rate" in methods["unguided ppo"]["tuned"]
    assert len(results(study_room, ppo, room, "ablation", ROOM, folder)) == 2
    shifted = results(study_shift, ppo, shift, "MiniGrid-DoorKey-8x8-v0", folder / "prior")
    assert shifted["ppo alone"]["steps_to_90"][0] == 200 >= shifted["ppo alone"]["steps"][0]
    guided = results(study_guidance, ppo, folder / "prior", folder, 2, 1)
    assert guided["prior, one pass"]["training_weight"] == [0, 0]
    assert guided["returns, dropout passes"].keys() >= {"training_success", "test_success"}
    assert results(study_losses, ppo, folder / "prior", folder).keys() == {
        "ppo only",
        "imitation only",
    }


def test_the_environment_study_runs_the_usual_stages_with_its_own_settings(tmp_path, monkeypatch):
    pytest.importorskip("dvc")
    from embodiflow.ops.pipeline.graph import read_graph
    from embodiflow.ops.workspace import init
    from embodiflow.params.editing import edit_params
    from embodiflow.stages.__main__ import main

    monkeypatch.chdir(root := init(tmp_path / "workspace", "smoke").root)
    monkeypatch.syspath_prepend(root)
    monkeypatch.setenv("EMBODIFLOW_CHECKPOINTS", str(tmp_path / "checkpoints"))
    edit_params(root / "params.yaml", {"env_study": {"states": 100}})
    stage = read_graph(root)["studies/environments/dvc.yaml:environment@LavaCrossingS9N2"]
    for command in stage.command:
        _, _, _, name, *arguments = command.split()
        main(name, [*arguments, "--set", "prior.draws=100"])
    lava = read_json(root / "studies/environments/LavaCrossingS9N2.json")
    assert (lava["train_states"], lava["test"]["starts"]) == (100, 2)
    manifest = read_json(root / "build/environments/LavaCrossingS9N2/policy/embodiflow.json")
    assert (manifest["env"], manifest["guidance"]["dropout"]) == ("MiniGrid-LavaCrossingS9N2-v0", 0)
    assert (manifest["view"], manifest["guidance"]["rule"]) == ("full", "entropy")
    assert not (root / "build/metrics").exists()
