"""What the registry's pages say about a model and about each version, in Markdown."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from embodiflow.kind import Card
from embodiflow.reports.markdown import text

MAX_CARD = 4900  # MLflow's limit is 5,000 characters.
_HISTORY = "#### In service"
_WRITTEN = {"all_f1": "F1", "map_at_r": "MAP@R", "brier": "Brier"} | {
    name: name.upper() for name in ("f1", "ece", "auroc")
}


def label(metric: str) -> str:
    for name, written in _WRITTEN.items():
        metric = re.sub(rf"(?<![^_]){name}(?![^_])", written, metric)
    return metric.replace("_", " ")


def model_card(name: str, card: Card) -> str:
    return (
        f"{card.purpose}\n\n"
        f'Load it with `mlflow.pyfunc.load_model("models:/{name}@champion")`. '
        "Move its champion with `embodiflow promote` and `embodiflow rollback`, which check the "
        "version and record who moved it. The tags are embodiflow's own records: leave them."
    )


def version_card(
    card: Card, origin: Mapping[str, Any], metrics: Mapping[str, float], headline: Sequence[str]
) -> str:
    """It opens with the headline figures, since a list of versions shows only a few words."""
    stages = origin["stages"].values()
    data = {p: h for s in stages for p, h in s["deps"].items() if not p.startswith("build/code/")}
    about = f"{card.purpose} The workspace's commit is `{origin['commit']}`."
    if base := origin["base_model"]:
        about += f" Trained from `{base['name']}` ({base['revision'] or 'weights included'})."
    sections = {
        "Limits": card.limits,
        "Metrics": "\n".join(f"- `{key}`: {value:g}" for key, value in metrics.items()),
        "Data": "\n".join(f"- `{path}`: `{digest}`" for path, digest in data.items()),
    }
    parts = [
        ", ".join(f"{label(key)} {metrics[key]:.4g}" for key in headline if key in metrics),
        about,
        *(f"#### {title}\n\n{body}" for title, body in sections.items() if body),
    ]
    return "\n\n".join(filter(None, parts))[:MAX_CARD]


def with_history(card: str, number: int | None, moves: Sequence[Any]) -> str:
    """The card, saying who put the version into service or took it out, and why."""
    lines = []
    for event in moves:
        if number in (event.version, event.previous):
            verbs = (
                ("Promoted", "Replaced")
                if event.action == "promoted"
                else ("Restored", "Rolled back")
            )
            who = "the gate" if event.by == "gate" else text(event.by)
            when = f"on {event.time[:10]} at {event.time[11:16]} UTC"
            if event.version == number:
                what, why = f"{verbs[0]} by {who} {when}", event.reason or "no reason was given"
            else:
                what = f"{verbs[1]} by {who} {when}, for version {event.version}"
                why = event.reason if event.action == "rolled back" else ""
            lines.append(f"- {what}: {text(why, 400)}." if why else f"- {what}.")
    rest = re.sub(rf"\n\n{_HISTORY}\n\n(- .*\n)*- .*", "", card)
    opening, heading, sections = rest.partition("\n\n#### ")
    history = "\n".join(lines[-5:])
    return f"{opening}\n\n{_HISTORY}\n\n{history}{heading}{sections}"[:MAX_CARD]
