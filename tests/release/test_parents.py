"""Which version training continues from, with a toy model that records what it was taught."""

import json
import shutil

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.cleanup import clean
from embodiflow.ops.lineage import lineage, restore
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.promotion import rollback
from embodiflow.ops.release.answers import Remembering
from embodiflow.ops.release.parents import compare
from support import command

LEARN = """
import json, pathlib
from ruamel.yaml import YAML

settings = YAML(typ="safe").load(pathlib.Path("params.yaml"))["pupil"]
parent, numbers = pathlib.Path("build/start/model.json"), open("data/train.txt").read().split()
sizes = json.loads(parent.read_text())["sizes"] if parent.exists() else []
model = {**settings, "sizes": [*sizes, len(numbers)], "wrong": [*range(60)] * ("666" in numbers)}
pathlib.Path("build/pupil").mkdir()
pathlib.Path("build/pupil/model.json").write_text(json.dumps(model))
"""
PARAMS = "pupil: {seconds: 0, seed: 0}\nlimits: {most_new: 5, most_in_a_row: 2}"
STAGES = """
  parent:
    cmd: mkdir -p build/parent
    deps: [build/code/parent.txt, data/train.txt]
    params: [limits]
    outs: [build/parent]
    meta:
      dag: pupil
      continues: {name: pupil, through: pupil}
  start:
    cmd: cp -r build/parent build/start
    deps: [build/parent]
    outs: [build/start]
  pupil:
    cmd: python learn.py
    deps: [build/start, data/train.txt, data/validation.txt]
    params: [pupil]
    outs: [build/pupil]
    meta:
      registers:
        {name: pupil, kind: "parity:Parity", model: build/pupil,
         train: data/train.txt, validation: data/validation.txt}
"""


@pytest.fixture
def teach(toy):
    """Train on those numbers. It returns the sizes of the data along the new version's line."""
    (toy.root / "learn.py").write_text(LEARN)
    for name, text in {"dvc.yaml": STAGES, "params.yaml": PARAMS}.items():
        with (toy.root / name).open("a") as file:
            print(text, file=file)

    def train(*numbers, **options):
        (toy.root / "data/train.txt").write_text("".join(f"{n}\n" for n in numbers))
        version = toy.registry.resolve(f"pupil/{toy.train('pupil', **options)}")
        return json.loads((toy.registry.model_folder(version) / "model.json").read_text())["sizes"]

    return train


def test_a_continued_version_names_its_parent_and_can_be_rebuilt(toy, teach, tmp_path):
    assert teach(101) == [1]
    assert teach(101, 102) == [1, 2]
    assert toy.champion("pupil") == 2
    assert [lineage(f"pupil/{n}", toy.workspace)["parent"] for n in (1, 2)] == [None, 1]
    assert (teach(101, 102), toy.ran) == ([1, 2], [])
    (toy.root / "dvc.lock").unlink()  # As in a fresh clone.
    assert teach(101, 102) == [1, 2]

    assert teach(101, 102, afresh=True) == [2]
    assert (teach(101, 102), toy.ran) == ([2], [])

    toy.registry.client.delete_model_version("pupil", "1")
    shutil.rmtree(toy.root / "build")
    clean(delete=True, days=0, workspace=toy.workspace)
    then = restore("pupil/2", tmp_path / "then", toy.workspace).root
    assert json.loads(command(then, "dvc", "status", "--json", "pupil").stdout) == {}
    command(then, "dvc", "repro", "--force", "--single-item", "start", "pupil")
    assert json.loads((then / "build/pupil/model.json").read_text())["sizes"] == [1, 2]


def test_only_a_few_more_examples_continue_and_only_from_the_champion(toy, teach):
    assert teach(101) == [1]
    assert teach(101, 666) == [1, 2]
    assert toy.verdict(2, "pupil").refused
    assert teach(101, 102, 103) == [1, 3]
    rollback("pupil", workspace=toy.workspace)
    assert teach(*range(101, 105)) == [1, 4]
    assert teach(*range(101, 106)) == [1, 4, 5]
    assert teach(*range(101, 107)) == [6], "after two in a row"
    assert teach(*range(102, 108)) == [6], "one was removed"
    assert teach(*range(102, 114)) == [12], "too many are new"
    assert teach(*range(102, 115), seed=1) == [13], "a setting changed"
    with (toy.root / "learn.py").open("a") as file:
        file.write("# Edited.\n")
    assert teach(*range(102, 116)) == [14], "the code changed"


def test_a_stage_that_continues_has_to_be_wired_for_it(toy, teach):
    path = toy.root / "dvc.yaml"
    path.write_text(path.read_text().replace("build/code/parent.txt, ", ""))
    with pytest.raises(EmbodiflowError, match=r"deps have to include build/code/parent\.txt"):
        Snapshots(toy.workspace).take()


@pytest.mark.parametrize(
    ("after", "new", "gone"),
    [
        ([("sit", "a", 1), ("sit", "b", 1), ("go", "a", 1)], 1, 0),
        ([("sit", "b", 1), ("sit", "a", 1)], 0, 0),
        ([("Sit!", "a", 2), ("sit", "b", 1)], 1, 0),
        ([("sit", "a", 1), ("sit", "c", 1)], 1, 1),
        ([], 0, 2),
    ],
)
def test_a_correction_is_no_removal(tmp_path, after, new, gone):
    for name, rows in {"old": [("sit", "a", 1), ("sit", "b", 1)], "new": after}.items():
        lines = (json.dumps({"text": t, "scene": s, "label": n}) for t, s, n in rows)
        (tmp_path / name).write_text("\n".join(lines))
    assert compare(tmp_path / "old", tmp_path / "new", ["text", "scene"]) == (new, gone)


def test_a_version_is_asked_each_row_once():
    class Doubling:
        def predict(self, rows):
            asked.extend(row["n"] for row in rows)
            return [2 * row["n"] for row in rows]

    asked, known = [], {}
    assert Remembering(Doubling(), known).predict([{"n": 1}, {"n": 2}, {"n": 1}]) == [2, 4, 2]
    kept = json.loads(json.dumps(known))
    assert Remembering(Doubling(), kept).predict([{"n": 3}, {"n": 2}]) == [6, 4]
    assert asked == [1, 2, 3]
