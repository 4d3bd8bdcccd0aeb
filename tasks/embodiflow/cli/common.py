"""What the commands share."""

import json
from typing import Annotated, Any

from typer import Option

STYLE: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Version = Annotated[str | None, Option(help="A version number or alias.  [default: champion]")]
Reason = Annotated[str, Option(help="Why, for the history.")]


def show_result(as_json: bool, value: Any, view: str, *shown: Any) -> None:
    """`value` as JSON, or else through that function of `reports.terminal`."""
    if as_json:
        print(json.dumps(value, ensure_ascii=False))
    else:
        from embodiflow.reports import terminal

        getattr(terminal, view)(*shown or [value])
