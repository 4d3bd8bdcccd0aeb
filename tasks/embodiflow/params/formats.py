"""The format of a workspace: which release's template its files are written for."""

from collections.abc import Mapping
from typing import Any

from embodiflow.errors import EmbodiflowError

KEY = "workspace_format"
FORMAT = 2
# What format 1 did without a setting. An upgrade keeps it, so that the models' callers still work.
EARLIER: dict[str, dict[str, Any]] = {"oracle": {"view": "full"}}
# Settings that served another model in format 1. Unless they were edited, they get today's values.
RENEWED = {
    "demonstrations": ("episodes",),
    "follower": ("hidden_size", "epochs", "batch_size", "learning_rate", "reworded", "noise"),
}


def format_of(values: Mapping[str, Any]) -> int:
    """From the values of params.yaml. Format 1 records none."""
    found = values.get(KEY, 1)
    if type(found) is not int or found < 1:
        raise EmbodiflowError(f"bad parameters: {KEY}: {found!r} is not a format's number")
    if found > FORMAT:
        raise EmbodiflowError(
            f"this workspace is in format {found}, from a newer embodiflow, and this release "
            f"reads up to {FORMAT}: install the newer release"
        )
    return found


def require_current(values: Mapping[str, Any]) -> None:
    if format_of(values) < FORMAT:
        raise EmbodiflowError(
            "this workspace was made by an earlier release: run embodiflow upgrade"
        )
