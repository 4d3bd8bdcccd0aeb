"""A stage's parameters and reports, in the form that MLflow accepts.

A stage may write anything. Its files are uploaded as they are, so what is changed or left out here
is not lost.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from embodiflow.params.files import flattened

NAME_LENGTH, VALUE_LENGTH = 250, 6000


class Point(NamedTuple):
    name: str
    value: float
    step: int


def accepted_name(name: str) -> str:
    """`recall@5` becomes `recall_at_5`. Any other change adds a hash, to keep names apart."""
    spelled = name.replace("@", "_at_")
    parts = re.sub(r"[^\w.\- :/]", "_", spelled).split("/")
    # MLflow wants a name that would be a plain relative path.
    plain = "/".join(re.sub(r"^\.+$|^\.\.|^$", "_", part) for part in parts)
    if plain == spelled and len(plain) <= NAME_LENGTH and plain.strip():
        return plain
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:6]
    return f"{plain[: NAME_LENGTH - 7]}-{digest}"


def parameters(values: Mapping[str, Any]) -> dict[str, str]:
    return {
        accepted_name(name): str(value).encode(errors="replace").decode()[:VALUE_LENGTH]
        for name, value in flattened(values).items()
    }


def json_object(text: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        return value if isinstance(value := json.loads(text), dict) else None
    return None


def points(values: Mapping[str, Any], prefix: str, step: int = 0) -> Iterator[Point]:
    for name, value in flattened(values).items():
        if isinstance(value, int | float):
            with suppress(OverflowError):
                yield Point(accepted_name(prefix + name), float(value), step)


def curve_points(line: bytes, number: int, prefix: str) -> Iterator[Point]:
    """A line of curves.jsonl. With no usable `step`, the line's number serves as one."""
    values = json_object(line) or {}
    step = values.pop("step", None)
    usable = isinstance(step, int | float) and abs(step) < 2**63
    return points(values, prefix, int(step) if usable else number)
