"""What a task has to say: to its log, to the `run` command behind it, and to the webhook."""

import json
import os
import re
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.system import webhook
from embodiflow.ops.system.environment import CHANNEL, WORKSPACE
from embodiflow.ops.system.paths import Workspace

__all__ = ["CHANNEL", "deliver_pending", "explain", "notify", "redact", "say", "warn"]

WEBHOOK = "EMBODIFLOW_WEBHOOK"
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)")
_SHORTEST_SECRET = 8  # A path such as /hook would be found in harmless text.


def redact(text: str) -> str:
    """Without the passwords in URLs, and without the webhook's address."""
    secrets = [url := os.environ.get(WEBHOOK, "").strip()]
    with suppress(ValueError):
        secrets += urlsplit(url)[2:4]
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return _PASSWORD_IN_URL.sub("***", text)


def explain(error: BaseException) -> str | None:
    """One message for a failure that is not a bug."""
    library = type(error).__module__.partition(".")[0]
    if isinstance(error, EmbodiflowError | OSError | FloatingPointError):
        return redact(str(error))
    if library in ("mlflow", "sqlalchemy"):
        return redact(f"MLflow failed: {error}")
    if library.startswith("dvc") or library in ("botocore", "scmrepo"):
        return redact(f"DVC failed: {error}")
    return None


def say(text: str, kind: str = "progress") -> None:
    print(text := redact(text), flush=True)
    _tell_command(kind, text)


def warn(text: str) -> None:
    """Like `say`, but it leaves standard output to a command's result, and cannot fail."""
    with suppress(OSError, ValueError):
        print(text := redact(text), file=sys.stderr, flush=True)
        _tell_command("progress", text)


def notify(event: str, text: str, *, workspace: Workspace | None = None, **details: Any) -> None:
    """POST to EMBODIFLOW_WEBHOOK, if it is set. This never raises.

    The event goes to the workspace's outbox first, and stays there until it has been accepted.
    """
    if not (url := os.environ.get(WEBHOOK)):
        return
    body = json.dumps({"event": event, "text": redact(text), **details}, default=str).encode()
    key = f"{time.time_ns()}-{uuid.uuid4().hex[:8]}"
    try:
        workspace = workspace or Workspace.find(Path(os.environ.get(WORKSPACE, "")))
        (outbox := _outbox(workspace)).mkdir(mode=0o700, exist_ok=True)
        (draft := outbox / f"{key}.draft").write_bytes(body)
        draft.rename(draft.with_suffix(".json"))
    except (OSError, EmbodiflowError):  # The event may well be that the disk is full.
        if failure := webhook.post(url, body, key):
            warn(f"the webhook failed ({failure.reason}), and this event is not kept: {text}")
    else:
        deliver_pending(workspace)


def deliver_pending(workspace: Workspace) -> None:
    """Send the events in the outbox, oldest first. This never raises."""
    if not (url := os.environ.get(WEBHOOK)):
        return
    try:
        with workspace.lock("outbox"):
            outbox, reason = _outbox(workspace), None
            for event in sorted(outbox.glob("*.json")):
                if not (failure := webhook.post(url, event.read_bytes(), event.stem)):
                    event.unlink()
                    continue
                reason = failure.reason
                if not failure.of_this_event:
                    break
            kept = len(list(outbox.glob("*.json")))
    except (OSError, EmbodiflowError) as error:
        return warn(f"the webhook's outbox could not be emptied: {error}")
    if reason:
        events = "1 event is" if kept == 1 else f"{kept} events are"
        warn(f"the webhook failed ({reason}). {events} kept in {outbox} for the next event or run")


def _outbox(workspace: Workspace) -> Path:
    return workspace.home / "outbox"


def _tell_command(kind: str, text: str) -> None:
    if descriptor := os.environ.get(CHANNEL):
        os.write(int(descriptor), json.dumps([kind, text]).encode() + b"\n")
