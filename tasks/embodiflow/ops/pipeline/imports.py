"""The workspace's own Python files that stages run or import."""

import os
import re
from itertools import pairwise
from pathlib import Path

from embodiflow.ops.pipeline.graph import Graph, Stage, made_by_dvc, overlaps
from embodiflow.ops.pipeline.locks import edited_yaml
from embodiflow.params.files import read_values
from embodiflow.params.wiring import RUNNER, command_words
from embodiflow.sources import imported, imported_by_text, module_files, named_modules
from embodiflow.stages.fingerprint import FOLDER


def workspace_code(root: Path, graph: Graph) -> set[str]:
    """All that a snapshot needs: the stages' code, kinds of model, and modules in the settings."""
    kinds = [stage.meta.registers.kind for stage in graph.values() if stage.meta.registers]
    modules = named_modules([kinds, read_values(root)])
    files = imported((file for name in modules for file in module_files(name, [root])), [root])
    return _names(files, root).union(*(stage_code(root, stage) for stage in graph.values()))


def stage_code(root: Path, stage: Stage) -> set[str]:
    """What its command, dependencies and parameters name, and all that those files import."""
    folder, words = root / stage.folder, list(command_words(stage.command))
    scripts = [folder / word for word in words if word.endswith(".py")]
    scripts = [Path(os.path.normpath(script)) for script in scripts if os.path.isfile(script)]
    listed = [p for dep in stage.deps for p in (root / dep, *(root / dep).rglob("*.py"))]
    files = [*scripts, *(path for path in listed if path.suffix == ".py" and path.is_file())]
    # Python looks beside the script that it runs, which a shell script or a Makefile may choose.
    beside = (f.parent for f in files if f in scripts or not f.with_name("__init__.py").exists())
    roots = list({root, folder, *beside})
    modules = named_modules([stage.command, stage.params()])
    for before, word in pairwise(words):
        if before in ("-m", RUNNER):
            modules.add(f"{word}.__main__")
        elif before == "-c":
            files += imported_by_text(word, roots)
    files += (file for name in modules for file in module_files(name, roots))
    return _names(imported(files, roots), root)


def declare_code(clone: Path, graph: Graph) -> list[str]:
    """Add to a snapshot's `deps` the code that they leave out. Returns the files that changed."""
    changed, made = [], made_by_dvc(graph)
    for stage in graph.values():
        covered = [*stage.deps, *made, *_fingerprinted(clone, stage)]
        if code := sorted(p for p in stage_code(clone, stage) if not overlaps(p, covered)):
            with edited_yaml(clone / stage.file) as pipeline:
                definition = pipeline["stages"][stage.name.partition("@")[0]]
                body = definition.get("do", definition)
                deps, more = body.get("deps", []), (os.path.relpath(p, stage.folder) for p in code)
                body["deps"] = [*deps, *(path for path in more if path not in deps)]
            changed.append(stage.file)
    return changed


def _fingerprinted(clone: Path, stage: Stage) -> list[str]:
    """The workspace's files in the listings that the stage depends on."""
    listings = (clone / dep for dep in stage.deps if Path(dep).parent == FOLDER)
    return re.findall(r"  \./(.+)", "".join(file.read_text("utf-8") for file in listings))


def _names(files: set[Path], root: Path) -> set[str]:
    return {str(file.relative_to(root)) for file in files if file.is_relative_to(root)}
