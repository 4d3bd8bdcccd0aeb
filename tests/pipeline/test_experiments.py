from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.history import LATEST
from embodiflow.ops.pipeline.snapshots import Snapshots, experiment
from embodiflow.ops.system.git import git
from embodiflow.ops.workspace import init


def test_an_experiment_is_known_by_its_commit_and_is_never_the_latest_result(tmp_path):
    snapshots = Snapshots(init(tmp_path / "w", "smoke"))

    def settings(commit):
        with snapshots.opened(commit, "test") as clone:
            return experiment(clone)

    assert settings(snapshots.take(["seed=0"])) == []
    commit = snapshots.take(["seed=0", "ppo.clip=0.123"])
    with snapshots.opened(commit, "test") as clone:
        result = snapshots.record(clone, read_graph(clone), {"fetch": {"cmd": "true"}}, "Results")
    assert settings(commit) == settings(result) == ["ppo.clip=0.123"]
    assert not snapshots.publish(commit, "data", {})
    assert not git(snapshots.workspace.root, "for-each-ref", LATEST)
