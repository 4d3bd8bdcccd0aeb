"""The text of a request for approval, in Markdown."""

from collections.abc import Mapping, Sequence
from typing import Any

from embodiflow.evidence import Evidence
from embodiflow.reports.findings import challenge
from embodiflow.reports.markdown import table, text


def request_text(
    name: str,
    number: int,
    reason: str,
    evidence: Evidence,
    changed: Mapping[str, Sequence[Any]],
    link: str,
) -> str:
    """`changed` has the parts of the lineage that differ from the champion's."""
    parts = [f"**The gate found:** {text(reason, 1500)}."]
    for found in challenge(number, evidence, changed):
        if found.title:
            parts.append(f"### {found.title}")
        if found.rows:
            parts.append(table(list(map(text, found.header)), found.rows))
    parts.append(
        f"[Open version {number} in MLflow]({link})"
        if link
        else f"Where it came from: `embodiflow lineage {name}/{number}`"
    )
    return "\n\n".join(parts)
