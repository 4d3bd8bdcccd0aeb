"""What a task has to say: to its log, to the `run` command behind it, and to the webhook."""

import json
import os
import re
import sys
import urllib.request
from typing import Any

from embodiflow.errors import EmbodiflowError

CHANNEL = "EMBODIFLOW_EVENTS_FD"
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)")


def redact(text: str) -> str:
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
    if descriptor := os.environ.get(CHANNEL):
        os.write(int(descriptor), json.dumps([kind, text]).encode() + b"\n")


def notify(event: str, text: str, **details: Any) -> None:
    """POST to EMBODIFLOW_WEBHOOK, if it is set. A webhook that is down fails nothing."""
    if url := os.environ.get("EMBODIFLOW_WEBHOOK"):
        body = json.dumps({"event": event, "text": redact(text), **details}).encode()
        try:
            request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
            urllib.request.urlopen(request, timeout=10).close()
        except (OSError, ValueError) as error:
            # Its message could quote the URL, which is a secret.
            print(f"the webhook could not be notified ({type(error).__name__})", file=sys.stderr)
