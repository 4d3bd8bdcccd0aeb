"""Saying which backbone cannot be exported."""

from collections.abc import Iterator
from contextlib import contextmanager

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.config import Backbone


@contextmanager
def naming(backbone: Backbone) -> Iterator[None]:
    try:
        yield
    except (MemoryError, OSError):
        raise
    except Exception as error:  # Tracing runs the model's own code, which can raise anything.
        kind = "" if isinstance(error, EmbodiflowError) else f"{type(error).__name__}: "
        cause = " ".join(str(error).split())
        raise EmbodiflowError(
            f"the backbone {backbone.name} cannot be exported: {kind}{cause:.300}"
        ) from error
