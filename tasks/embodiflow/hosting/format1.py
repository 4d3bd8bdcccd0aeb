"""Today's contract for a version in format 1, which has only `embodiflow.stages.catalog`.

It runs in the worker, so each import of `embodiflow` below is of that version's own code.
"""

import json
import runpy
from dataclasses import make_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
_Signature = make_dataclass("Signature", ["inputs", "outputs", "optional", "vector"])
_VIEW = {"objects": list[list[int]], "start": list[int], "pose": list[int]}


def kind_of(path: Path) -> type:
    name = json.loads((path / "embodiflow.json").read_bytes())["model"]
    old = import_module("embodiflow.stages.catalog").KINDS[name]
    optional = {"objects": str, "title": str} if old.column == "instruction" else {}
    inputs = {old.column: str, **optional, **(_VIEW if old.column == "mission" else {})}

    class Format1:
        signature = _Signature(inputs, {}, list(optional), old.column == "text")
        card = make_dataclass("Card", [])()
        measure = None  # The installed code measures it.

        @classmethod
        def load(cls, path: Path) -> "Format1":
            return cls(old.load(path))

        def __init__(self, model: Any) -> None:
            self.model = model

        def predict(self, rows: list[dict[str, Any]]) -> Any:
            frame = import_module("pandas").DataFrame(rows, columns=list(inputs), dtype=object)
            return old.predict(self.model, frame)

        def play(self, env: str, seeds: list[int], say: str | None) -> Any:
            return self.model.play(env, seeds, *([] if say is None else [lambda episode: say]))

        @staticmethod
        def conditions(validation: Path) -> str:
            if old.column not in ("state", "mission"):
                return ""
            conditions = runpy.run_path(str(_PACKAGE / "grid" / "conditions.py"))["conditions"]
            return str(conditions(validation, as_text=name == "action-prior"))

    return Format1


def successor(name: str, origin: dict[str, Any]) -> tuple[str, str, str]:
    """What format 1 did not record: today's kind, the task, and the file that trained it."""
    params = origin["params"]
    env = params.get("oracle", {}).get("env", "")
    levels = ", ".join(sorted(params.get("demonstrations", {}).get("envs", ())))
    kind, task, train = {
        "goal-interpreter": ("goals.kind:GoalKind", "", "build/split/train.jsonl"),
        "action-prior": ("policy.kind:PriorKind", env, "build/oracle/train.json"),
        "ulps-policy": ("policy.kind:PolicyKind", env, "build/oracle/train.json"),
        "instruction-encoder": ("encoder.kind:EncoderKind", "", "build/split/train.jsonl"),
        "instruction-follower": ("follower.kind:FollowerKind", levels, ""),
    }[name]
    return f"embodiflow.{kind}", task, train
