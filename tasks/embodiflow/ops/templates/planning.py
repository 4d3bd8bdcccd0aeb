"""The text that each file of a workspace should have under today's template."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import PurePath
from typing import Any

from ruamel.yaml import YAMLError

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.templates import stages
from embodiflow.ops.templates.merging import Merge, merged_text
from embodiflow.ops.templates.outline import Entry, outline, rewritten
from embodiflow.params import formats
from embodiflow.params.files import PARAMS

Texts = Mapping[str, str]  # By their paths in the workspace.


def plan(base: Texts, mine: Texts, theirs: Texts) -> dict[str, str]:
    """Merge the user's files with the template's changes, or name every conflict."""
    conflicts: list[str] = []
    old, own, new = (
        {path: outline(text) for path, text in side.items() if path.endswith(".yaml")}
        for side in (base, mine, theirs)
    )
    homes = _move_sections(old, own, new, conflicts)
    texts = {
        path: text for path, text in theirs.items() if path not in base.keys() | homes.values()
    }
    for path, entry in own.items():
        before, after = (side.get(path, Entry({})) for side in (old, new))
        merge = Merge(keep_values=PurePath(path).name == PARAMS)
        wanted = deepcopy(merge.values(before.value, entry.value, after.value))
        conflicts += [f"{path}: {conflict}" for conflict in merge.conflicts]
        if path == PARAMS:
            wanted[formats.KEY] = formats.FORMAT
            _keep_earlier_ways(wanted, entry.value)
            _renew(wanted, before.value, after.value)
        elif not merge.keep_values:
            stages.fit_registrations(wanted, old["dvc.yaml"].value, new["dvc.yaml"].value)
            stages.follow_sections(wanted, path, homes)
            stages.drop_strays(wanted, entry.value, after.value)
        if path in mine and _says(mine[path], wanted):
            texts[path] = mine[path]
            continue
        texts[path] = rewritten(before, entry, after, wanted)
        if not _says(texts[path], wanted):
            conflicts.append(
                f"{path}: a value that goes here is tied to another by an anchor (& and *) in your "
                "files. Write both values out."
            )
    for path in mine.keys() - own.keys():
        if (text := merged_text(base.get(path, ""), mine[path], theirs[path])) is None:
            conflicts.append(f"{path}: you edited what this release changes. Undo that edit.")
        texts[path] = text or ""
    if conflicts:
        raise EmbodiflowError(
            "cannot upgrade, and nothing was changed. Do as each line says, run embodiflow upgrade "
            "again, and then redo your edits on top.\n" + "\n".join(conflicts)
        )
    return texts


def _keep_earlier_ways(wanted: dict[str, Any], mine: Mapping[str, Any]) -> None:
    for section, values in formats.EARLIER.items():
        if isinstance(own := mine.get(section), dict) and section in wanted:
            wanted[section] |= {key: value for key, value in values.items() if key not in own}


def _renew(wanted: dict[str, Any], base: Mapping[str, Any], theirs: Mapping[str, Any]) -> None:
    for section, keys in formats.RENEWED.items():
        if isinstance(own := wanted.get(section), dict):
            own |= {k: theirs[section][k] for k in keys if own.get(k) == base[section][k]}


def _move_sections(
    base: dict[str, Entry], mine: dict[str, Entry], theirs: dict[str, Entry], conflicts: list[str]
) -> dict[str, str]:
    """Move the sections that leave the main params.yaml, and return each one's new file."""
    homes = {
        key: path
        for path, entry in theirs.items()
        if path != PARAMS and PurePath(path).name == PARAMS
        for key in entry.value
        if key in base[PARAMS].value
    }
    for key, path in homes.items():
        value, stages_file = mine[PARAMS].value.get(key), str(PurePath(path).with_name("dvc.yaml"))
        there = mine[path].value.get(key, value) if path in mine else value
        if isinstance(there, dict) and isinstance(value, dict):  # A killed upgrade has added keys.
            there = {name: there.get(name) for name in value}
        if value is not None and there != value:
            conflicts.append(f"{path}: {key} is in {PARAMS} too, with other values. Keep one.")
        unused = stages_file not in mine and value == base[PARAMS].value[key]
        for side in (base, mine):
            if key in side[PARAMS].value:
                moved, entry = side[PARAMS].value.pop(key), side[PARAMS].entries.pop(key, None)
                if side is base or not unused:  # The user has deleted that study.
                    home = side.setdefault(path, Entry({}, head=theirs[path].head))
                    home.value[key] = moved
                    home.entries.update({key: entry} if entry else {})
    return homes


def _says(text: str, wanted: Any) -> bool:
    try:
        return bool(outline(text).value == wanted)
    except YAMLError:
        return False
