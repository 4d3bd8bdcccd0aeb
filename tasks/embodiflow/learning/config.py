"""Building blocks of params.yaml. Pydantic checks the bounds, but is not needed to use them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar


def bounded(**bounds: float) -> Any:
    """A required field with pydantic's `gt`, `ge`, `lt`, `le` or `min_length` constraints."""
    return field(metadata=bounds)


class Section:
    """A mapping in params.yaml, in which an unknown key is an error."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Backbone(Section):
    """A hub model, an absolute path to a folder, or `random:` and a name in `ARCHITECTURES`."""

    name: str = bounded(min_length=1)
    revision: str | None = None


@dataclass(frozen=True)
class Training(Section):
    epochs: int = bounded(ge=1)
    batch_size: int = bounded(ge=1)
    learning_rate: float = bounded(gt=0)
