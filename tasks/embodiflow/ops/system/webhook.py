"""POSTing to a webhook. Its URL is a secret, so no reason for a failure quotes anything."""

import base64
import string
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from urllib.parse import quote, unquote, urlsplit

from embodiflow import keep_loopback_direct

SECONDS = 10
PAUSES = (0.5, 2.0)  # Between tries.


@dataclass(frozen=True)
class Failure:
    reason: str
    passing: bool = False  # Another try soon may succeed.
    of_this_event: bool = False  # Another event may be accepted.


def post(url: str, body: bytes, key: str) -> Failure | None:
    """`key` lets a receiver recognise an event that it is sent twice."""
    failure = _post_in_time(url, body, key)
    for pause in PAUSES:
        if failure and failure.passing:
            time.sleep(pause)
            failure = _post_in_time(url, body, key)
    return failure


def _post_in_time(url: str, body: bytes, key: str) -> Failure | None:
    """A socket's timeout bounds neither the name's look-up nor a reply that trickles in."""
    outcome: SimpleQueue[Failure | None] = SimpleQueue()
    threading.Thread(target=lambda: outcome.put(_post(url, body, key)), daemon=True).start()
    with suppress(Empty):
        return outcome.get(timeout=SECONDS)
    return Failure(f"no answer in {SECONDS} s")


def _post(url: str, body: bytes, key: str) -> Failure | None:
    keep_loopback_direct()
    try:
        request = _request(url, body, key)
    except ValueError:
        return Failure("EMBODIFLOW_WEBHOOK is not an http or https URL")
    try:
        urllib.request.build_opener(_NoRedirect).open(request, timeout=2 * SECONDS).close()
    except urllib.error.HTTPError as error:
        error.close()
        passing = error.code >= 500 or error.code in (408, 429)
        return Failure(f"HTTP {error.code}", passing, error.code in (400, 409, 413, 422))
    except Exception as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        return Failure(type(cause).__name__, passing=True)
    return None


def _request(url: str, body: bytes, key: str) -> urllib.request.Request:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError
    login, _, host = parts.netloc.rpartition("@")
    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    if login:
        headers["Authorization"] = f"Basic {base64.b64encode(unquote(login).encode()).decode()}"
    path, query = (quote(part, safe=string.punctuation) for part in (parts.path, parts.query))
    address = parts._replace(netloc=host, path=path, query=query).geturl()
    return urllib.request.Request(address, body, headers)


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """urllib would follow with a GET, which drops the event and looks like success."""

    def redirect_request(self, *arguments: object) -> None:
        return None
