"""A workspace whose models are a few lines of its own code, so that a version takes seconds.

`toy` says whether a number is even, and errs on the numbers that its settings list. `echo` is
built on it. Their families are the numbers' last digits.
"""

from embodiflow.ops.pipeline.graph import read_graph, with_ancestors
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.runner import no_parent, run_stage
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.release import gate, moves, parents
from embodiflow.ops.release.registration import register
from embodiflow.ops.release.tracking import StageRun
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.workspace import init
from embodiflow.params.editing import edit_params

KIND = """
import json
import time

from embodiflow.kind import Card, Kind, Result, Signature


def truth(number):
    return "odd" if number % 2 else "even"


class Parity(Kind):
    signature = Signature({"number": int}, {"parity": str})
    card = Card("Says whether a number is even.", "It knows small numbers.", "accuracy")

    @classmethod
    def load(cls, path):
        return cls(json.loads((path / "model.json").read_text()))

    def predict(self, rows):
        time.sleep(self.model["seconds"] * len(rows))
        if min(row["number"] for row in rows) < 0:
            raise ValueError("a number is negative")
        return [{"parity": truth(r["number"] + (r["number"] in self.model["wrong"]))} for r in rows]

    @staticmethod
    def measure(model, data):
        numbers = list(map(int, data.read_text().split()))
        for n, reply in zip(numbers, model.predict([{"number": n} for n in numbers])):
            right = reply["parity"] == truth(n)
            yield Result(str(n), 100 * right, reply["parity"], truth(n), {"family": f"<b>{n % 10}"})

    @staticmethod
    def task(validation):
        return "evens" if validation.read_text().startswith("0 2 ") else "numbers"
"""
TRAIN = """
import json, pathlib, sys
from ruamel.yaml import YAML

settings = YAML(typ="safe").load(pathlib.Path("params.yaml"))[sys.argv[1]]
(folder := pathlib.Path("build", sys.argv[1])).mkdir(parents=True)
(folder / "model.json").write_text(json.dumps(settings))
"""
STAGES = """
stages:
  code:
    cmd: python -m embodiflow.stages code --out build/code
    always_changed: true
    outs: [build/code: {cache: false}]
  toy:
    cmd: python train.py toy
    deps: [train.py, data/train.txt, data/validation.txt]
    params: [toy]
    outs: [build/toy]
    meta:
      dag: toy
      registers:
        {name: toy, kind: "parity:Parity", model: build/toy,
         train: data/train.txt, validation: data/validation.txt}
  echo:
    cmd: python train.py echo && cp build/toy/model.json build/echo/toy.json
    deps: [train.py, build/toy, data/validation.txt]
    params: [echo]
    outs: [build/echo]
    meta:
      dag: echo
      registers:
        {name: echo, kind: "parity:Parity", model: build/echo, validation: data/validation.txt}
"""


class Toy:
    def __init__(self, workspace):
        self.workspace, self.root = workspace, workspace.root

    @classmethod
    def create(cls, folder):
        toy = cls(init(folder, "smoke"))
        for study in toy.root.glob("studies/*/dvc.yaml"):
            study.unlink()
        for name, text in {"parity.py": KIND, "train.py": TRAIN, "dvc.yaml": STAGES}.items():
            (toy.root / name).write_text(text)
        path, own = toy.root / "params.yaml", "{wrong: [], seed: 0, seconds: 0}"
        listed = path.read_text().replace(
            "    ulps-policy: {", "    toy: {floor: 50, margin: 5}\n    ulps-policy: {"
        )
        path.write_text(f"{listed}\ntoy: {own}\necho: {own}\n")
        toy.data("train", range(1000, 1010))
        toy.data("validation", range(100))
        return toy

    @property
    def registry(self):
        return Registry(self.workspace)

    def data(self, split, numbers):
        (self.root / f"data/{split}.txt").write_text(" ".join(map(str, numbers)))

    def edit(self, **sections):
        edit_params(self.root / "params.yaml", sections)

    def train(self, name="toy", settings=(), review=True, afresh=False, **values):
        """What the model's DAGs do, without Airflow. Returns the version's number."""
        self.edit(**{name: values})
        commit = (snapshots := Snapshots(self.workspace)).take(settings)
        with snapshots.opened(commit, "test") as clone:
            entries = current_entries(
                stages := with_ancestors(read_graph(clone), [name]), snapshots.store, afresh
            )
        choose = no_parent if afresh else parents.choose
        self.ran = [address for address in stages if address not in entries]
        for address in self.ran:
            entries[address] = run_stage(snapshots, commit, address, entries, StageRun, choose)
        number = register(snapshots, commit, name, entries)
        if review:
            moves.review(self.registry, name)
        return number

    def champion(self, name="toy"):
        return self.registry.state(name).champion

    def verdict(self, number, name="toy"):
        return gate.Verdict.of(self.registry.resolve(f"{name}/{number}"))
