"""What the commands share."""

import json
from pkgutil import resolve_name
from typing import Annotated, Any

from typer import Option

STYLE: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Version = Annotated[str | None, Option(help="A version number or alias.  [default: champion]")]
Reason = Annotated[str, Option(help="Why, for the history.")]


def show_result(as_json: bool, value: Any, view: str, *shown: Any) -> None:
    """`value` as JSON, or else through that function of `reports.terminal`.

    A view in another module of `reports` is named with it, as in "examples.listing".
    """
    if as_json:
        print(json.dumps(value, ensure_ascii=False))
    else:
        module, _, function = view.rpartition(".")
        resolve_name(f"embodiflow.reports.{module or 'terminal'}:{function}")(*shown or [value])
