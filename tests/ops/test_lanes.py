"""On a CPU, DAGs that need nothing of each other run side by side and share the cores."""

from embodiflow.ops import local
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.scheduler import lanes
from embodiflow.ops.scheduler.order import chosen_dags, independent
from toy import Toy

# Each stage waits until the other has begun. The second then waits for the first one's threads.
MEET = """
import os, pathlib, sys, time
from embodiflow.ops.system import cores

def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)

place, name = pathlib.Path(sys.argv[1]), sys.argv[2]
(place / name).write_text(os.environ["OMP_NUM_THREADS"])
wait_for(lambda: len(list(place.iterdir())) == 2)
if name == "second":
    wait_for(lambda: cores.allowed() == 6)
"""
STAGE = """
  {name}:
    cmd: python meet.py {place} {name}
    deps: [meet.py]
    meta: {{dag: {name}, queue: gpu}}
"""


def test_a_dag_is_grouped_with_those_that_it_is_built_on(pytestconfig):
    graph = read_graph(pytestconfig.rootpath)
    groups = independent(graph, chosen_dags(graph, ()))
    assert groups == [["data", "goals"], ["policy"], ["encoder", "follower"]]


def test_two_dags_run_at_once_and_the_last_gets_all_the_threads(tmp_path, monkeypatch):
    toy = Toy.create(tmp_path / "workspace")
    (place := tmp_path / "place").mkdir()
    (toy.root / "meet.py").write_text(MEET)
    with (toy.root / "dvc.yaml").open("a") as stages:
        stages.writelines(STAGE.format(name=name, place=place) for name in ("first", "second"))
    monkeypatch.setattr(lanes, "training_threads", lambda: 6)
    monkeypatch.setattr(lanes, "SIDE_BY_SIDE_MEMORY", 0)
    local.run(["first", "second"], workspace=toy.workspace)
    assert [path.read_text() for path in place.iterdir()] == ["3", "3"]
