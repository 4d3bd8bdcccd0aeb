"""What embodiflow needs to know about a kind of model. docs/own-model.md has a worked example.

A registered version is asked through this contract by every later release, so it only ever grows.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Signature:
    """The columns of a row and of an answer, each with a type such as `str` or `list[float]`.

    Without `outputs`, an answer is any JSON value. With `vector`, it is a row of an array.
    """

    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any] = field(default_factory=dict)
    optional: Sequence[str] = ()
    vector: bool = False
    plain: bool = False  # Whether MLflow's own interface takes only a list of the first column.


@dataclass(frozen=True)
class Card:
    """What the registry and the report say about the model."""

    purpose: str
    limits: str = ""
    metric: str = "score"  # The name of what `measure` gives.
    command: str = ""  # Something to try once it is in service.


@dataclass(frozen=True)
class Result:
    """How a model did on one example. The model's score is the weighted mean of its results."""

    id: str  # Equal for examples that teach the same, so that trained ones can be left out.
    score: float  # From 0 to 100.
    answer: str = ""
    expected: str = ""
    slices: Mapping[str, str] = field(default_factory=dict)  # Such as {"family": "cooking"}.
    question: str = ""  # For people to read, if the id is not.
    weight: float = 1.0
    also: Mapping[str, float] = field(default_factory=dict)  # Other scores, from 0 to 100.
    required: bool = False  # A version that does not get it wholly right is refused.
    generic: bool = False  # It came with the kind, and is not counted in `gate.min_examples`.
    # Scores from 0 to 100 that only some examples have. The gate refuses a clear loss in any.
    further: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Exports:
    """What a kind's exports need, and the forms that they can take."""

    requirements: Sequence[str] = ()  # The names of packages, as pip has them.
    # The fastest first. One is used only if it scores well enough; the last has to be exact.
    precisions: Sequence[str] = ("fp32",)


class Answering(Protocol):
    """A loaded model: a kind itself, or a registered version in a process of its own."""

    def predict(self, rows: Sequence[Row]) -> Any: ...


class Kind(ABC):
    """A kind of model. An instance is one loaded model."""

    signature: ClassVar[Signature]
    card: ClassVar[Card]
    exports: ClassVar[Exports | None] = None  # If it has `export`.
    # A built-in kind's further scores that need the workspace, with the function that gives each.
    scorers: ClassVar[tuple[tuple[str, str], ...]] = ()

    def __init__(self, model: Any) -> None:
        self.model = model

    @classmethod
    @abstractmethod
    def load(cls, path: Path) -> Self:
        """Read what the training stage wrote."""

    @abstractmethod
    def predict(self, rows: Sequence[Row]) -> Any:
        """One answer for each row. Raise `ValueError` for a row that makes no sense."""

    @staticmethod
    @abstractmethod
    def measure(model: Any, data: Path) -> Iterable[Result]:
        """Score `model.predict` on each example in a file."""

    @staticmethod
    def trained_on(data: Path) -> Iterable[str] | None:
        """The ids of the examples in a file. By default, they are found by measuring on it."""
        return None

    @staticmethod
    def task(validation: Path) -> str:
        """What the model is for, if that can change: an environment's id, for example."""
        return ""

    @staticmethod
    def conditions(validation: Path) -> str:
        """Whatever else has to be equal before two versions' scores can be compared."""
        return ""

    @staticmethod
    def as_validation(file: Path, scratch: Path) -> Path:
        """A user's labelled file in the form that `measure` reads, which `scratch` may hold."""
        return file

    @classmethod
    def export(cls, path: Path, folder: Path, precision: str) -> None:
        """Write into `folder` a form of the model at `path` that `load_export` reads."""
        raise NotImplementedError(f"{cls.__name__} has `exports`, so it needs `export` too")

    @classmethod
    def load_export(cls, folder: Path) -> Self:
        """Read what `export` wrote, with no package but those that `exports` requires."""
        return cls.load(folder)


def is_built_in(kind: str) -> bool:
    """Of a kind's name, as `module:Class`."""
    return kind.startswith("embodiflow.")
