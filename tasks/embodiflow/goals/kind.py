"""The goal interpreter as a kind of model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from embodiflow.goals.data.split import EVERYDAY, is_pinned, normalise
from embodiflow.goals.data.user_files import example_from, read_examples
from embodiflow.goals.metrics import compare, is_exact
from embodiflow.goals.schema import (
    Answer,
    Candidate,
    Example,
    Goal,
    Reason,
    load_examples,
    save_examples,
)
from embodiflow.kind import Answering, Card, Exports, Kind, Result, Row, Signature

NAME = "goal-interpreter"
UNSURE = "unsure"  # A result's answer, where the interpreter declined.


class ExamplesKind(Kind):
    """A kind that learns from the workspace's examples."""

    @staticmethod
    def trained_on(data: Path) -> list[str]:
        return [normalise(example.instruction) for example in load_examples(data)]

    @staticmethod
    def as_validation(file: Path, scratch: Path) -> Path:
        save_examples(path := scratch / "examples.jsonl", read_examples(file))
        return path

    @staticmethod
    def result(example: Example, score: float, **details: Any) -> Result:
        own = {"family": example.task, "split": example.split, **dict(example.columns)}
        if example.title != example.family:
            own["title"] = example.title
        slices = {column: value for column, value in own.items() if value}
        id = normalise(example.instruction)
        return Result(id, score, slices=slices, question=example.instruction, **details)


class GoalKind(ExamplesKind):
    signature = Signature(
        {"instruction": str, "objects": str, "title": str}, optional=("objects", "title")
    )
    card = Card(
        "Turns an instruction and a scene's objects into the conditions to reach, or declines.",
        "It is often wrong on tasks that it was not trained on. It can only use states, relations "
        "and actions from its training. It holds its training examples as text.",
        "all_f1",
        'interpret "wash dishes with dishwasher" --objects character,dishwasher,plate,dish_soap',
    )
    exports = Exports(
        ("numpy", "onnxruntime", "rapidfuzz", "safetensors", "tokenizers"), ("int8-blocks", "fp32")
    )
    scorers = (("task_success", "embodiflow.ops.acting:success_of"),)

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.goals.model.interpreter import GoalInterpreter

        return cls(GoalInterpreter.load(path))

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        from embodiflow.goals.export import write

        write(path, folder, precision)

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        from embodiflow.goals.export import load

        return cls(load(folder))

    def predict(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        examples = [example_from(row, need_goal=False) for row in rows]
        return [answer.to_json() for answer in self.model.answers(examples)]

    @staticmethod
    def measure(model: Answering, data: Path) -> Iterator[Result]:
        """With these weights, the mean of the results is F1 over all conditions together.

        Rightly giving no goal counts as much as a right goal of one condition.
        """
        examples = load_examples(data)
        for example, answer in zip(examples, interpret(model, examples), strict=True):
            difference = compare(answer.goal, example.goal)
            exact = is_exact(answer.goal, example.goal)
            yield ExamplesKind.result(
                example,
                100 * difference.f1(),
                weight=difference.counts()[1] or 2,
                answer=UNSURE if answer.unsure else str(answer.goal),
                expected=str(example.goal),
                also={"exact": 100 * exact, "answered": 100 * (not answer.unsure)},
                required=is_pinned(example),
                generic=example.family.startswith(EVERYDAY),
            )


def interpret(model: Answering, examples: Sequence[Example]) -> list[Answer]:
    rows = [
        {"instruction": e.instruction, "objects": list(e.objects), "title": e.title}
        for e in examples
    ]
    return list(map(read_answer, model.predict(rows))) if rows else []


def read_answer(reply: Row) -> Answer:
    ranked = reply["alternatives"] if reply["unsure"] else [reply, *reply["alternatives"]]
    candidates = [Candidate(Goal.from_json(each), each["confidence"]) for each in ranked]
    reason = Reason(reply["reason"]) if "reason" in reply else None
    return Answer(candidates, reply["unsure"], reason, tuple(reply.get("missing", ())))
