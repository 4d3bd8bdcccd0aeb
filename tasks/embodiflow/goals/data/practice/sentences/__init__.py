"""Practice commands in free wording, which no template made. The files are model-written.

Each file here is one kind of speech, in the format that `lines.py` explains.
"""

from functools import cache
from importlib.resources import files

from embodiflow.goals.data.practice.lines import Line


@cache
def sentences() -> list[tuple[str, Line]]:
    """Each with its kind."""
    paths = sorted(files(__name__).iterdir(), key=lambda path: path.name)
    return [
        (path.name.removesuffix(".txt"), Line.parse(line))
        for path in paths
        if path.name.endswith(".txt")
        for line in path.read_text("utf-8").splitlines()
    ]
