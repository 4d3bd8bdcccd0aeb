"""A three-way merge of values: the template that a user began with, their own, and today's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

ABSENT: Any = object()


@dataclass
class Merge:
    """With `keep_values` keys come and go, but no value that the user has is changed."""

    keep_values: bool = False
    conflicts: list[str] = field(default_factory=list)

    def values(self, base: Any, mine: Any, theirs: Any, where: str = "") -> Any:
        """`ABSENT` stands for a key that one side lacks. What the user deleted stays deleted."""
        if theirs in (base, mine):
            return mine
        if mine is ABSENT:
            return theirs if base is ABSENT else ABSENT
        if all(isinstance(side, dict) for side in (base, mine, theirs)):
            return self._mappings(base, mine, theirs, where)
        if self.keep_values and theirs is not ABSENT and not isinstance(theirs, dict):
            return mine
        if mine == base:
            return theirs
        lists: list[Any] = [[] if side is ABSENT else side for side in (base, mine, theirs)]
        if all(isinstance(side, list) for side in lists) and not where.endswith("cmd"):
            return merged_items(*lists) or ABSENT
        texts = all(isinstance(side, str) for side in (base, mine, theirs))
        if texts and (text := merged_text(base, mine, theirs)) is not None:
            return text
        self.conflicts.append(f"{where}: {_conflict(base, mine, theirs)}")
        return mine

    def _mappings(self, base: Any, mine: Any, theirs: Any, where: str) -> dict[Any, Any]:
        merged = {}
        for key in merged_items([], list(mine), list(theirs)):
            old, own, new = (side.get(key, ABSENT) for side in (base, mine, theirs))
            merged[key] = self.values(old, own, new, f"{where}.{key}".lstrip("."))
        return {key: value for key, value in merged.items() if value is not ABSENT}


def merged_items(base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
    """As sets, in the user's order. A new item follows the one that it follows in the template."""
    merged, place = [item for item in mine if item in theirs or item not in base], 0
    for item in theirs:
        if item not in base and item not in merged:
            merged.insert(place, item)
        if item in merged:
            place = merged.index(item) + 1
    return merged


def merged_text(base: str, mine: str, theirs: str) -> str | None:
    """Word by word, so that two edits to one command both hold. None if they meet in a word."""
    words = _words(base)
    edits = sorted({*_edits(words, _words(mine)), *_edits(words, _words(theirs))})
    if any(start < end for (_, end, _), (start, _, _) in pairwise(edits)):
        return None
    for start, end, text in reversed(edits):
        words[start:end] = [text]
    return "".join(words)


def _words(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+", text)


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[int, int, str]]:
    for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind != "equal":
            yield start, end, "".join(new[first:last])


def _conflict(base: Any, mine: Any, theirs: Any) -> str:
    if base is ABSENT:
        return "this release adds one of that name. Rename yours."
    change = "removes it" if theirs is ABSENT else f"makes it {theirs!r}"
    return f"you made it {mine!r}, and this release {change}. Set it back to {base!r}."
