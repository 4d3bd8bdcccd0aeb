"""The `code` stage, with which every run starts. A snapshot does the same work for itself."""

from pathlib import Path

from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.pipeline.recipes import recipe, recipe_file
from embodiflow.params.checking import check_stages
from embodiflow.params.files import read_values
from embodiflow.sources import PACKAGE
from embodiflow.stages.fingerprint import as_text, listings


def run(out: Path) -> None:
    """Check every setting, and list the code and the backbone folders behind each stage."""
    write_fingerprints(out.absolute())


def write_fingerprints(folder: Path, package: Path = PACKAGE) -> None:
    """Into a workspace's build/code. Bad settings are refused, since the listings follow them."""
    root = folder.parents[1]
    stages = (graph := read_graph(root)).values()
    check_stages(root, stages)
    folder.mkdir(parents=True, exist_ok=True)
    for name, listing in listings(root, stages, read_values(root), package).items():
        (folder / name).write_text(as_text(listing), encoding="utf-8")
    for stage in stages:
        if stage.meta.continues:  # A recipe covers the listings above.
            text = as_text(recipe(root, graph, stage))
            (root / recipe_file(stage)).write_text(text, encoding="utf-8")
