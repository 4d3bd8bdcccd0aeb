"""Changing what a YAML file says while leaving the rest of its text, comments included, alone.

ruamel's round trip would reformat a user's file, and it ties a comment to the entry above it,
so adding or removing an entry would move or lose its neighbour's.
"""

import io
import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, SequenceNode


@dataclass
class Entry:
    """A key with its value, an item of a list, or a whole file."""

    value: Any
    above: list[str] = field(default_factory=list)  # Comments and blank lines.
    head: list[str] = field(default_factory=list)  # The lines before its entries, or else all.
    entries: dict[str, "Entry"] = field(default_factory=dict)

    def lines(self) -> list[str]:
        inner = (line for entry in self.entries.values() for line in entry.lines())
        return [*self.above, *self.head, *inner]

    def get(self, name: str) -> "Entry | None":
        return self.entries.get(name)


def outline(text: str) -> Entry:
    lines, yaml = text.removesuffix("\n").split("\n"), YAML(typ="safe", pure=True)
    root = _entry(lines, yaml.compose(text), yaml.load(text), 0, len(lines), -1)
    if first := next(iter(root.entries.values()), None):  # A file's heading ends at a blank line.
        end = max((n + 1 for n, line in enumerate(first.above) if not line.strip()), default=0)
        root.head, first.above = root.head + first.above[:end], first.above[end:]
    return root


def rewritten(base: Entry, mine: Entry, theirs: Entry, wanted: Any) -> str:
    """The user's text, saying `wanted`. What is new, or was never edited, is the template's."""
    if not mine.entries:
        return "\n".join([*_comments(mine, base), *_dumped(wanted, 0), ""])
    head = theirs.head if mine.head == base.head else mine.head
    return "\n".join([*head, *_entries(base, mine, theirs, wanted), ""])


def _entry(lines: list[str], node: Any, value: Any, start: int, end: int, key_line: int) -> Entry:
    inner: list[tuple[str, int, Any, Any]] = []  # Each one's name, line, node and value.
    if isinstance(node, MappingNode) and not node.flow_style:
        named = _by_name(value)
        inner = [(k.value, k.start_mark.line, v, named.get(k.value)) for k, v in node.value]
    elif isinstance(node, SequenceNode) and not node.flow_style:
        items = zip(node.value, value, strict=True)
        inner = [(repr(item), each.start_mark.line, None, item) for each, item in items]
    starts = [key_line, *(line for _, line, _, _ in inner)]
    # An alias leads back to earlier lines, and a list may hold an item twice.
    if starts != sorted(set(starts)) or len({name for name, *_ in inner}) < len(inner):
        inner = []
    entries = {}
    for name, line, child, content in reversed(inner):
        entries[name] = entry = _entry(lines, child, content, line, end, line)
        end = line
        while end > max(start, key_line + 1) and _is_remark(lines[end - 1], _indent(lines[line])):
            end -= 1
        entry.above = lines[end:line]
    return Entry(value, [], lines[start:end], dict(reversed(entries.items())))


def _entries(base: Entry, mine: Entry, theirs: Entry, wanted: Any) -> list[str]:
    indent = _indent(next(iter(mine.entries.values())).head[0])
    before, after = _by_name(mine.value), _by_name(wanted)
    lines = []
    for name, entry in mine.entries.items():
        if name == "<<":
            lines += entry.lines()
        elif name not in after:
            lines += [" " * indent + comment for comment in _comments(entry, base.get(name))]
    for name, value in after.items():
        alone = {name: value} if isinstance(wanted, dict) else [value]
        old, own, new = (side.get(name) for side in (base, mine, theirs))
        if own:
            lines += _updated(old or Entry(None), own, new or Entry(None), value, alone)
        elif name in before and before[name] == value:
            continue  # It comes from `<<`.
        elif new:
            lines += _shifted(_updated(new, new, new, value, alone), indent - _indent(new.head[0]))
        else:
            lines += _dumped(alone, indent)
    return lines


def _updated(base: Entry, mine: Entry, theirs: Entry, wanted: Any, alone: Any) -> list[str]:
    indent = _indent(mine.head[0])
    shift = indent - _indent(theirs.head[0]) if theirs.head else 0
    unedited = mine.above == base.above and theirs.head
    above = _shifted(theirs.above, shift) if unedited else mine.above
    if mine.entries and wanted and isinstance(wanted, type(mine.value)):
        return [*above, *mine.head, *_entries(base, mine, theirs, wanted)]
    body, offered = (each.lines()[len(each.above) :] for each in (mine, theirs))
    fits = bool(offered) and theirs.value == wanted
    if mine.value == wanted and not (fits and mine.head == base.head):
        return above + body
    comments = _comments(Entry(None, head=body), base)
    new = _shifted(offered, shift) if fits else _dumped(alone, indent)
    return [*above, *(" " * indent + comment for comment in comments), *new]


def _comments(mine: Entry, base: Entry | None) -> list[str]:
    """Those that the user wrote."""
    known = "\n".join(base.lines()) if base else ""
    found = (re.search(r"(?<!\S)#.*", line) for line in mine.lines())
    return [match[0] for match in found if match and match[0] not in known]


def _dumped(value: Any, indent: int) -> list[str]:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 200
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, text)
    lines = text.getvalue().removesuffix("\n").split("\n")
    return _shifted(lines, indent - _indent(lines[0]))


def _by_name(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {str(key): inner for key, inner in value.items()}
    return {repr(item): item for item in value or ()}


def _shifted(lines: list[str], by: int) -> list[str]:
    return [line and " " * (_indent(line) + by) + line.lstrip(" ") for line in lines]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_remark(line: str, indent: int) -> bool:
    """A deeper `#` belongs to the entry above, and may be a part of its text."""
    return not line.strip() or (line.lstrip().startswith("#") and _indent(line) <= indent)
