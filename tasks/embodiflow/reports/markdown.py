"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence


def text(value: object, limit: int = 300) -> str:
    words = " ".join(str(value).split())
    shortened = words if len(words) <= limit else f"{words[:limit]}…"
    return re.sub(r"[\\`*_\[\]<>|~#$!&{}@]|:(?=//)|(?<=www)\.", r"\\\g<0>", shortened)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
