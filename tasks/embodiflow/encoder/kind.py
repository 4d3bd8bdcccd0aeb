"""The instruction encoder as a kind of model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from embodiflow.encoder.evaluation import retrievals
from embodiflow.goals.kind import ExamplesKind
from embodiflow.goals.schema import load_examples
from embodiflow.kind import Answering, Card, Exports, Result, Row, Signature

NAME = "instruction-encoder"


class EncoderKind(ExamplesKind):
    signature = Signature({"text": str}, vector=True)
    card = Card(
        "Turns an instruction into a vector that knows who goes where.",
        "Its vectors cannot be compared with those of another version. It learned who goes where "
        "from model-written commands.",
        "map_at_r",
        'embed "put the red block into the blue box"',
    )
    exports = Exports(("numpy", "onnxruntime", "tokenizers"), ("int8", "int8-blocks", "fp32"))

    @classmethod
    def load(cls, path: Path) -> Self:
        from embodiflow.encoder.model import InstructionEncoder

        return cls(InstructionEncoder.load(path))

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        from embodiflow.encoder.export import write

        write(path, folder, precision)

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        from embodiflow.encoder.export import ExportedEncoder

        return cls(ExportedEncoder(folder))

    def predict(self, rows: Sequence[Row]) -> Any:
        return self.model.embed([row["text"] for row in rows])

    @staticmethod
    def measure(model: Answering, data: Path) -> Iterator[Result]:
        """An answer is the task of the nearest other example."""
        examples = load_examples(data)
        vectors = model.predict([{"text": example.instruction} for example in examples])
        for example, score, nearest in retrievals(vectors, examples):
            yield ExamplesKind.result(example, score, answer=nearest.task, expected=example.task)
