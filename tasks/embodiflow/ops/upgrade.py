"""Bringing a workspace that an earlier release made to this one."""

import os
import shutil
from collections.abc import Mapping
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import read_graph
from embodiflow.ops.system.paths import Workspace
from embodiflow.ops.templates.files import nearest_profile, template_texts
from embodiflow.ops.templates.planning import plan
from embodiflow.params.checking import check_stages
from embodiflow.params.files import PARAMS, read_yaml
from embodiflow.params.formats import FORMAT, format_of

BOM = "\ufeff"


class Upgrade(NamedTuple):
    previous_format: int
    format: int
    files: list[str]  # Those that changed.
    diff: str


def upgrade(workspace: Workspace | None = None) -> Upgrade:
    """Merge the template's changes into the workspace's files: all of them, or none.

    The user's values, comments and stages are kept, and nothing is committed.
    """
    workspace = workspace or Workspace.find()
    root = workspace.root
    with workspace.lock("workspace"):
        format = format_of(read_yaml(root / PARAMS))
        profile = nearest_profile(root, format)
        base, theirs = template_texts(profile, format), template_texts(profile)
        paths = {*theirs, *(stage.file for stage in read_graph(root).values())}
        stored = {path: (root / path).read_bytes() for path in paths if (root / path).exists()}
        mine = {path: _decoded(content) for path, content in stored.items()}
        texts = {p: text for p, text in plan(base, mine, theirs).items() if text != mine.get(p)}
        if texts:
            _apply(root, {p: _encoded(t, stored.get(p, b"")) for p, t in texts.items()}, stored)
    files = sorted(texts)
    return Upgrade(format, FORMAT, files, "".join(_diff(p, mine.get(p), texts[p]) for p in files))


def _apply(root: Path, contents: Mapping[str, bytes], stored: Mapping[str, bytes]) -> None:
    written = []
    try:
        # The file with the format comes last, so that a killed upgrade can be run again.
        for path in sorted(contents, key=PARAMS.__eq__):
            _replace(root / path, contents[path])
            written.append(path)
        check_stages(root, read_graph(root).values())
    except BaseException as error:
        for path in reversed(written):
            _replace(root / path, stored[path]) if path in stored else (root / path).unlink()
        if isinstance(error, EmbodiflowError):
            raise EmbodiflowError(f"cannot upgrade, and nothing was changed: {error}") from None
        if type(error).__module__.startswith("dvc"):
            raise EmbodiflowError(
                f"cannot upgrade, and nothing was changed. With the new files, {error}. A study's "
                "settings move to studies/NAME/params.yaml: give a stage that uses one in ${} a "
                "setting of its own."
            ) from None
        raise


def _replace(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.upgrade")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _encoded(text: str, like: bytes) -> bytes:
    """With the line ends and the byte order mark of the file that it replaces."""
    text = text.replace("\n", "\r\n") if b"\r\n" in like else text
    return (BOM * like.startswith(BOM.encode()) + text).encode("utf-8", "surrogateescape")


def _diff(path: str, old: str | None, new: str) -> str:
    source = os.devnull if old is None else f"a/{path}"
    lines = unified_diff(
        (old or "").splitlines(), new.splitlines(), source, f"b/{path}", lineterm=""
    )
    return "".join(f"{line}\n" for line in lines)
